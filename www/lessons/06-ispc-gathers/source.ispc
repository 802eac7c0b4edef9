export void deinterleave(uniform float left[], uniform float right[], const uniform float stereo[]) {
    float l = stereo[2 * programIndex];
    float r = stereo[2 * programIndex + 1];
    left[programIndex] = l;
    right[programIndex] = r;
}
