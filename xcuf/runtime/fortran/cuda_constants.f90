! The kinds and constants of `cudafor`. The values are those of the CUDA runtime.
module xcuf_cuda_constants
  implicit none

  integer, parameter :: cuda_stream_kind = 8, cuda_count_kind = 8, cuda_event_kind = 8
  integer(cuda_stream_kind), parameter :: cudaStreamLegacy = 1, cudaStreamPerThread = 2
  integer, parameter :: cudaSuccess = 0, cudaCpuDeviceId = -1, cudaInvalidDeviceId = -2
  integer, parameter :: cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2, &
    cudaErrorInitializationError = 3, cudaErrorInvalidConfiguration = 9, &
    cudaErrorInvalidPitchValue = 12, cudaErrorInvalidSymbol = 13, &
    cudaErrorInvalidDevicePointer = 17, cudaErrorInvalidMemcpyDirection = 21, &
    cudaErrorInsufficientDriver = 35, cudaErrorInvalidDeviceFunction = 98, &
    cudaErrorNoDevice = 100, cudaErrorInvalidDevice = 101, cudaErrorUnsupportedLimit = 215, &
    cudaErrorPeerAccessUnsupported = 217, cudaErrorInvalidResourceHandle = 400, &
    cudaErrorNotReady = 600, cudaErrorIllegalAddress = 700, cudaErrorLaunchOutOfResources = 701, &
    cudaErrorLaunchTimeout = 702, cudaErrorPeerAccessAlreadyEnabled = 704, &
    cudaErrorPeerAccessNotEnabled = 705, cudaErrorAssert = 710, &
    cudaErrorMisalignedAddress = 716, cudaErrorLaunchFailure = 719, cudaErrorNotSupported = 801, &
    cudaErrorUnknown = 999
  integer, parameter :: cudaMemcpyHostToHost = 0, cudaMemcpyHostToDevice = 1, &
    cudaMemcpyDeviceToHost = 2, cudaMemcpyDeviceToDevice = 3, cudaMemcpyDefault = 4
  integer, parameter :: cudaStreamDefault = 0, cudaStreamNonBlocking = 1
  integer, parameter :: cudaEventDefault = 0, cudaEventBlockingSync = 1, &
    cudaEventDisableTiming = 2
  integer, parameter :: cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, &
    cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4
  integer, parameter :: cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1, &
    cudaHostRegisterMapped = 2
  integer, parameter :: cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4
  integer, parameter :: cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly = 2, &
    cudaMemAdviseSetPreferredLocation = 3, cudaMemAdviseUnsetPreferredLocation = 4, &
    cudaMemAdviseSetAccessedBy = 5, cudaMemAdviseUnsetAccessedBy = 6
  integer, parameter :: cudaLimitStackSize = 0, cudaLimitPrintfFifoSize = 1, &
    cudaLimitMallocHeapSize = 2
  integer, parameter :: cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1, &
    cudaDeviceScheduleYield = 2, cudaDeviceScheduleBlockingSync = 4, cudaDeviceMapHost = 8
  integer, parameter :: cudaComputeModeDefault = 0, cudaComputeModeExclusive = 1, &
    cudaComputeModeProhibited = 2, cudaComputeModeExclusiveProcess = 3
  integer, parameter :: cudaFuncCachePreferNone = 0, cudaFuncCachePreferShared = 1, &
    cudaFuncCachePreferL1 = 2, cudaFuncCachePreferEqual = 3
  integer, parameter :: cudaSharedMemBankSizeDefault = 0, cudaSharedMemBankSizeFourByte = 1, &
    cudaSharedMemBankSizeEightByte = 2
  integer, parameter :: cudaFuncAttributeMaxDynamicSharedMemorySize = 8, &
    cudaFuncAttributePreferredSharedMemoryCarveout = 9
  integer, parameter :: cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxBlockDimX = 2, &
    cudaDevAttrMaxBlockDimY = 3, cudaDevAttrMaxBlockDimZ = 4, cudaDevAttrMaxGridDimX = 5, &
    cudaDevAttrMaxGridDimY = 6, cudaDevAttrMaxGridDimZ = 7, &
    cudaDevAttrMaxSharedMemoryPerBlock = 8, cudaDevAttrTotalConstantMemory = 9, &
    cudaDevAttrWarpSize = 10, cudaDevAttrMaxPitch = 11, cudaDevAttrMaxRegistersPerBlock = 12, &
    cudaDevAttrClockRate = 13, cudaDevAttrTextureAlignment = 14, cudaDevAttrGpuOverlap = 15, &
    cudaDevAttrMultiProcessorCount = 16, cudaDevAttrKernelExecTimeout = 17, &
    cudaDevAttrIntegrated = 18, cudaDevAttrCanMapHostMemory = 19, cudaDevAttrComputeMode = 20, &
    cudaDevAttrConcurrentKernels = 31, cudaDevAttrEccEnabled = 32, cudaDevAttrPciBusId = 33, &
    cudaDevAttrPciDeviceId = 34, cudaDevAttrTccDriver = 35, cudaDevAttrMemoryClockRate = 36, &
    cudaDevAttrGlobalMemoryBusWidth = 37, cudaDevAttrL2CacheSize = 38, &
    cudaDevAttrMaxThreadsPerMultiProcessor = 39, cudaDevAttrAsyncEngineCount = 40, &
    cudaDevAttrUnifiedAddressing = 41, cudaDevAttrPciDomainId = 50, &
    cudaDevAttrComputeCapabilityMajor = 75, cudaDevAttrComputeCapabilityMinor = 76, &
    cudaDevAttrStreamPrioritiesSupported = 78, cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81, &
    cudaDevAttrMaxRegistersPerMultiprocessor = 82, cudaDevAttrManagedMemory = 83, &
    cudaDevAttrIsMultiGpuBoard = 84, cudaDevAttrSingleToDoublePrecisionPerfRatio = 87, &
    cudaDevAttrPageableMemoryAccess = 88, cudaDevAttrConcurrentManagedAccess = 89, &
    cudaDevAttrCooperativeLaunch = 95, cudaDevAttrMaxSharedMemoryPerBlockOptin = 97, &
    cudaDevAttrMaxBlocksPerMultiprocessor = 106
  integer, parameter :: cudaLimitPrintfSize = cudaLimitPrintfFifoSize
end module
