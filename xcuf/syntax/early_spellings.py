"""The names that CUDA Fortran had in `fir`, before it became the `cuf` dialect."""

OPS = {"fir.cuda_kernel": "cuf.kernel"}

ATTRIBUTES = {"fir.cuda": "cuf.cuda", "fir.cuda_proc": "cuf.cuda_proc"}

KEYS = {
    ("cuda_attr", "cuf.cuda"): "data_attr",
    ("fir.cuda_attr", "cuf.cuda"): "cuf.data_attr",
    ("fir.cuda_attr", "cuf.cuda_proc"): "cuf.proc_attr",
}
"""The new key of a dictionary entry, by its old key and the name of its value."""
