kernel void mirror(global int *data, local int *tile, global const int *gain) {
  size_t id = get_local_id(0);
  int scale = *gain;
  int mine = data[id];
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = scale * tile[get_local_size(0) - 1 - id] + mine;
}

kernel void last(global int *data, local int *tile, global int *out) {
  tile[get_local_id(0)] = data[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[get_local_size(0) - 1];
}
