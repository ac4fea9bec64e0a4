// What the network makes of a picture: its cells, the best of them as queries, and their signature.
#pragma once

#include "data/stored_cells.h"
#include "kernels/kernels.h"

namespace placeprint {

class Cells {
 public:
  // False if stopped. A picture that is too thin has no queries.
  bool describe(const Kernels& kernels, const Network& network, const Plane& picture,
                const Stop& stop);
  // Computes the queries' signature. Each query joins `assignments` codebook words.
  bool sign(const Kernels& kernels, const Network& network, int assignments, const Stop& stop);
  // Both of those for a photo, in the form that `StoredCells` reads.
  std::vector<uint16_t> stored(const Kernels& kernels, const Network& network,
                               const Plane& picture);

  Span<Query> queries() const { return span_of(work_.queries); }
  // Of a query, in the picture.
  pp_point position(int query) const;

  CellField field;
  Warp to_picture{};  // from a column and a row
  std::vector<int16_t> signature;
  int held = 0;  // words of it

 private:
  Workspace work_;
  std::vector<uint32_t> order_;  // the cells, best first, in the low 16 bits
};

}  // namespace placeprint
