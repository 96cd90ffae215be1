// The kernels of ../blocks in OpenCL C.
#define ONLY __global const
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

__kernel void tiled_product(int n, ONLY float *restrict a, ONLY float *restrict b,
                            __global float *restrict c) {
  __local float left[16][16], right[16][16];
  int x = get_local_id(0), y = get_local_id(1), i = get_global_id(0), j = get_global_id(1);
  float total = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[i + n * (tile + y)];
    right[y][x] = b[tile + x + n * j];
    BARRIER;
    for (int k = 0; k < 16; k++)
      total += left[k][x] * right[y][k];
    BARRIER;
  }
  c[i + n * j] = total;
}

__kernel void tiled_transpose(int n, ONLY float *restrict a, __global float *restrict b) {
  __local float tile[32][33];
  int x = get_local_id(0), y = get_local_id(1), i = get_group_id(0) * 32, j = get_group_id(1) * 32;
  for (int k = 0; k < 32; k += 8)
    tile[y + k][x] = a[i + x + n * (j + y + k)];
  BARRIER;
  for (int k = 0; k < 32; k += 8)
    b[j + x + n * (i + y + k)] = tile[x][y + k];
}

__kernel void tree_sum(int n, ONLY double *restrict a, __global double *restrict sums) {
  __local double part[256];
  int t = get_local_id(0), i = get_global_id(0);
  part[t] = i < n ? a[i] : 0;
  BARRIER;
  for (int rest = get_local_size(0) / 2; rest > 0; rest /= 2) {
    if (t < rest)
      part[t] += part[t + rest];
    BARRIER;
  }
  if (t == 0)
    sums[get_group_id(0)] = part[0];
}
