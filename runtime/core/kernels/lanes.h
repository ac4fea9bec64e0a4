// Small operations on vectors that need nothing of a particular processor.

constexpr int round_up(int value, int unit) { return (value + unit - 1) / unit * unit; }

// The position of the lowest set bit, by de Bruijn's multiplication.
inline int first_lane(unsigned lanes) {
  static constexpr uint8_t kPosition[32] = {0,  1,  28, 2,  29, 14, 24, 3,  30, 22, 20,
                                            15, 25, 17, 4,  8,  31, 27, 13, 23, 21, 19,
                                            16, 7,  26, 12, 18, 6,  11, 5,  10, 9};
  return kPosition[static_cast<uint32_t>((lanes & (0u - lanes)) * 0x077CB531u) >> 27];
}

inline float sum(F32 a) {
  float v[8];
  store(v, a);
  return ((v[0] + v[4]) + (v[1] + v[5])) + ((v[2] + v[6]) + (v[3] + v[7]));
}
