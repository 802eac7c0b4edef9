// Model-written kernels that compile as CUDA and as HIP without either's headers.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

#ifdef __HIP__
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define BLOCK_SIZE(axis) __builtin_amdgcn_workgroup_size_##axis()
#define SYNC() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
#define THREAD(axis) unsigned(__nvvm_read_ptx_sreg_tid_##axis())
#define BLOCK(axis) unsigned(__nvvm_read_ptx_sreg_ctaid_##axis())
#define BLOCK_SIZE(axis) unsigned(__nvvm_read_ptx_sreg_ntid_##axis())
#define SYNC() __syncthreads()
#endif

struct Window {
  unsigned first, step;
  __device__ unsigned at(unsigned index) const { return first + step * index; }
};

template <class Combine> __device__ void reduce(unsigned *tile, unsigned &value, Combine combine) {
  unsigned id = THREAD(x);
  for (unsigned gap = 1; gap < BLOCK_SIZE(x); gap *= 2) {
    tile[id] = value;
    SYNC();
    if (id + gap < BLOCK_SIZE(x)) value = combine(value, tile[id + gap]);
    SYNC();
  }
}

extern "C" {

__global__ void endless_loop(unsigned *out) {
  __shared__ unsigned remaining;
  unsigned id = THREAD(x), sum = 0;
  if (id == 0) remaining = BLOCK_SIZE(x) + 2;
  while (true) {
    SYNC();
    unsigned seen = remaining;
    if (seen < 2) break;
    sum += seen * id;
    SYNC();
    if (id == 0) remaining = seen - 2;
  }
  out[id] = sum;
}

__global__ void several_exits(unsigned *out, unsigned limit) {
  unsigned id = BLOCK(x) * BLOCK_SIZE(x) + THREAD(x);
  if (id >= limit) return;
  if (out[id] & 1) { out[id] = 3 * out[id] + 1; return; }
  if (out[id] == 0) return;
  out[id] /= 2;
}

__global__ void dynamic_shared(unsigned *out, Window window) {
  extern __shared__ unsigned scratch[];
  unsigned value = window.at(THREAD(x));
  reduce(scratch, value, [=](unsigned a, unsigned b) { return a * 3 + b + window.step; });
  out[THREAD(x)] = value;
}

__global__ void flip_3d(unsigned *out) {
  __shared__ unsigned cube[128];
  unsigned item = (THREAD(z) * BLOCK_SIZE(y) + THREAD(y)) * BLOCK_SIZE(x) + THREAD(x);
  cube[item] = out[item] + BLOCK(y);
  SYNC();
  out[item] = cube[BLOCK_SIZE(x) * BLOCK_SIZE(y) * BLOCK_SIZE(z) - 1 - item] - (THREAD(x) - THREAD(y));
}

__global__ void histogram(unsigned *__restrict__ out, const unsigned *__restrict__ in) {
  __shared__ unsigned bins[4];
  unsigned id = THREAD(x);
  for (unsigned bin = id; bin < 4; bin += BLOCK_SIZE(x)) bins[bin] = 0;
  SYNC();
  __atomic_fetch_add(&bins[in[id] % 4], 1, __ATOMIC_RELAXED);
  SYNC();
  out[id] = bins[id % 4];
}

}
