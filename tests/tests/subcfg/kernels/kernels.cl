// Model-written kernels that between them use every OpenCL query and most shapes of control flow.

typedef struct { int scale; int bias[3]; } Affine;

static int id_along(int axis) { return get_local_id(axis); }

__attribute__((noinline)) static int exchange(local int *tile, int mine, int from) {
  tile[get_local_id(0)] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  int theirs = tile[from];
  barrier(CLK_LOCAL_MEM_FENCE);
  return theirs;
}

__attribute__((noinline)) static int apply_and_spoil(Affine affine, uint value) {
  affine.bias[value % 3] ^= get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  return value * affine.scale + affine.bias[0];
}

kernel void endless_loop(global uint *restrict out, local int *restrict tile) {
  uint id = get_local_id(0), size = get_local_size(0), value = out[id];
  for (uint round = 0;; round++) {
    value += exchange(tile, value, (id + 1) % size);
    if (round >= size / 2) {
      out[id] = value;
      return;
    }
  }
}

kernel void never_returns(global volatile uint *out) {
  for (uint round = 0;; round++) {
    out[get_local_id(0)] = round;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

kernel void several_exits(global uint *restrict out, global const uint *restrict in, uint limit) {
  size_t id = get_global_id(0);
  if (id >= limit) return;
  for (uint step = 0; step < 4; step++) {
    if (in[id] % 5 == step) { out[id] = step; return; }
    if (in[id] % 7 == step) return;
  }
  out[id] = ~in[id];
}

kernel void every_query(global uint *out) {
  uint sum = get_work_dim() + get_global_offset(1) + get_local_size(3) + get_global_id(7) + get_global_linear_id();
  for (int axis = 0; axis < 1; axis++) sum = sum * 3 + get_enqueued_local_size(0) + get_num_groups(1);
  sum = sum * 5 + get_global_size(2) + get_group_id(2) * 11 + id_along(1);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_linear_id()] = sum;
}

kernel void by_value(global uint *out, Affine affine) {
  uint id = get_local_id(0);
  out[id] = apply_and_spoil(affine, id) ^ apply_and_spoil(affine, id + 1);
}

kernel void bitonic_sort(global uint *keys) {
  local uint tile[64];
  uint id = get_local_id(0), size = get_local_size(0);
  tile[id] = keys[id];
  for (uint run = 2; run <= size; run *= 2)
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint partner = id ^ gap;
      if (partner > id && partner < size && (tile[id] > tile[partner]) == ((id & run) == 0)) {
        uint kept = tile[id];
        tile[id] = tile[partner];
        tile[partner] = kept;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[id] = tile[id];
}

kernel void library_calls(global uint *restrict out, global const uint *restrict in) {
  local uint total;
  uint id = get_local_id(0);
  if (id == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, min(in[id], 1000u));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = max(total, id);
}

kernel void switch_on_argument(global uint *out, local int *tile, uint mode) {
  uint id = get_local_id(0), history[4] = {id, 1, 2, 3};
  switch (mode % 4) {
  case 0: history[1] = exchange(tile, id * 7, 0);
  case 1: history[id % 4] += 5; break;
  case 2: history[2] = exchange(tile, id + 9, get_local_size(0) - 1 - id); break;
  default: return;
  }
  out[id] = history[0] + 3 * history[1] + 5 * history[2] + 7 * history[3];
}
