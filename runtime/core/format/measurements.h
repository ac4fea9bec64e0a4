// What is measured of a place that may be in a frame. The scorer turns these into a probability.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace placeprint {

// Each has a name, by which a scorer asks for it, and a monotonic constraint for the fit: 1 if a
// higher value may only raise the probability, -1 if it may only lower it, and 0 for none. A name
// never changes its meaning, since stored models carry scorers. A new meaning takes a new name.
// clang-format off
#define PP_MEASUREMENTS(X)                                                                         \
  /* The matches that fit the pose. */                                                             \
  X(evidence, 1)                /* their summed worth, in which rare keypoints count most */       \
  X(plain_evidence, 1)          /* the same without regard to rarity */                            \
  X(strong_evidence, 1)         /* the sum of the squared worths */                                \
  X(inliers, 1)                                                                                    \
  X(likeness, 0)                /* their mean, from 0 to 2 for the very same pixels */             \
  X(rarity, 1)                  /* of their stored keypoints, from 0 to 1 */                       \
  X(spread, 1)                  /* in the photo, as a share of its size */                         \
  X(off_centre, -1)             /* of their mean in the photo: 0.5 at its edge */                  \
  X(found_share, 1)             /* of the stored keypoints that are in view */                     \
  X(best_matches, 1)            /* the share of the best matches' worth that fits */               \
  X(residual, 0)                /* their median distance from the pose, in pixels */               \
  X(local_residual, 0)          /* the same once their neighbours' is taken off */                 \
  X(scale_error, -1)            /* the mean by which their scale differs from the pose's */        \
  X(coherent_evidence, 1)       /* the evidence of those for which the last two are small */       \
  X(strays, -1)                 /* the mean likeness of the matches that do not fit */             \
  X(over_strays, 1)             /* the evidence over their summed likeness */                      \
  X(over_second_pose, 1)        /* the evidence over that of a pose for those matches */           \
  X(second_view, 1)             /* the evidence for another of the place's photos */               \
  X(views, 0)                   /* how many photos the place has */                                \
  /* The pose, and the look that found it. */                                                      \
  X(skew, -1)                   /* how far the pose is from a turn and a zoom */                   \
  X(frame_off_centre, 0)        /* of the inliers' mean in the frame */                            \
  X(laid_over, -1)              /* sharp matches that lie just where they do in the photo */       \
  X(keypoints, 0)               /* that the look described */                                      \
  X(further_look, -1)           /* 1 if it was mirrored, turned, guided or zoomed */               \
  /* Probes (probes.h). */                                                                         \
  X(probes, 0)                                                                                     \
  X(probes_agree, 1)            /* 0 by chance, and at most 1 */                                   \
  X(probes_evidence, 1)         /* the same in standard errors */                                  \
  X(probes_agree_middle, 0)     /* in the middle of the photo */                                   \
  X(probes_agree_apart, 1)      /* away from all inliers */                                        \
  X(probes_miss, -1)            /* the share that plainly do not agree */                          \
  X(probes_unmet, -1)           /* their disagreement times the matches' sharpness */              \
  X(probes_unmet_middle, 0)                                                                        \
  X(printed, 0)                 /* the share that lie on print, beyond chance */                   \
  X(print_unmet, -1)            /* the share that miss on print, likewise by sharpness */          \
  /* The edge map (edges.h). Shares are of the photo's cells that are in view and have edges. */   \
  X(edge_density, 0)            /* their share of the cells in view: low for a sign */             \
  X(edge_gradients, 1)          /* the correlation of the gradients */                             \
  X(edge_lines, 1)              /* and that of the lines, whichever side is lighter */             \
  X(edge_evidence, 1)           /* the sum of the two, in standard errors */                       \
  X(edge_agree, 1)                                                                                 \
  X(edge_agree_middle, 0)                                                                          \
  X(edge_agree_uncovered, 1)    /* outside what reaches in from the border */                      \
  X(edge_contradict, 0)         /* the frame has edges that the photo does not explain */          \
  X(edge_replaced, 0)           /* the most that 5 x 5 cells have both lost and gained */          \
  X(edge_exactness, 0)          /* of those that agree: 0 by chance, 1 if flat and aligned */      \
  /* Depth and light make any real view differ. So these count only as far as the rest is exact. */ \
  X(edge_flawless, 1)           /* agreement with nothing replaced */                              \
  X(edge_flaw_contradict, 0)                                                                       \
  X(edge_flaw_middle, 0)        /* the contradiction in the middle of the photo */                 \
  X(edge_flaw_blank, 0)         /* the frame shows nothing, as under glare */                      \
  X(edge_flaw_island, -1)       /* the largest enclosed contradiction, such as another digit */    \
  X(edge_flaw_cells, -1)        /* the same as a count */                                          \
  X(edge_flaw_cover, 0)         /* the largest that reaches in from the border, as people do */    \
  X(edge_flaw_patch, -1)        /* the most contradiction in 3 x 3 cells outside such covers */    \
  X(edge_flaw_replaced, 0)                                                                         \
  X(edge_flaw_gained, 0)        /* the most strong edges that 5 x 5 cells have gained */           \
  X(edge_flaw_lost, 0)          /* and lost */                                                     \
  /* The network's cells, fitted by themselves (cell_matcher.h). */ \
  X(cells, 0)                   /* that the photo has stored */ \
  X(cell_evidence, 1) \
  X(cell_inliers, 1) \
  X(cell_likeness, 0) \
  X(cell_spread, 1) \
  X(cell_best_matches, 1) \
  X(cell_over_strays, 1) \
  X(cell_second_view, 1) \
  X(cell_similarity, 1)         /* of their signatures, in percent */ \
  X(cell_agree, 1)              /* the cells in view with those that they land on: 0 by chance */ \
  X(cell_agree_all, 1)          /* the same with the cells out of view as 0 */ \
  X(cell_miss, -1)              /* the share that agree no more than by chance */ \
  X(cell_probes, 1)             /* probes_evidence under their pose */ \
  X(cell_edges, 1)              /* edge_evidence under their pose */ \
  /* The cells under the keypoints' pose. */ \
  X(cell_on_pose, 1)            /* as cell_agree */ \
  X(cell_miss_on_pose, -1) \
  X(cell_strain, 0)             /* its zoom and turn, from 0 to 1 where the network stops matching */ \
  /* The evidence over what the place's strangers gathered (strangers.h). */                       \
  X(stranger_mirrored, 1)                                                                          \
  /* From here on, all need other places in the model. */                                          \
  X(stranger_first, 1)                                                                             \
  X(stranger_third, 1)                                                                             \
  X(stranger_usual, 1)                                                                             \
  /* The signatures of the whole look. */                                                          \
  X(signature_lead, 1)          /* over the best other place */                                    \
  X(signature_over_field, 1)    /* over the fifth best other place */                              \
  X(cell_over_field, 1)         /* the cells' evidence over that of the third best other place */ \
  /* Against the best of the candidates that claim the same part of the frame. */                  \
  X(rival_exclusive, 1)         /* the evidence that no other place matches as well */             \
  X(rival_exclusive_share, 1)                                                                      \
  X(rival_evidence, 1)          /* a ratio */                                                      \
  X(rival_inliers, 1)           /* a ratio */                                                      \
  X(rival_field, 1)             /* the evidence over the second best of all other candidates */    \
  X(rival_probes, 1)            /* a difference, as are the next three */                            \
  X(rival_misses, 1)                                                                               \
  X(rival_edge_agree, 1)                                                                           \
  X(rival_cell_agree, 1) \
  X(rival_cell_evidence, 1)     /* a ratio */ \
  X(rival_edge_contradict, 1)   /* from -1 to 1, as far as the edges are exact */                  \
  X(rival_edge_replaced, 1)     /* likewise */
// clang-format on

namespace measured {
#define PP_NAME(name, trend) name,
enum Name { PP_MEASUREMENTS(PP_NAME) kCount };
#undef PP_NAME

struct Meaning {
  const char* name;
  int trend;
};
#define PP_MEANING(name, trend) {#name, trend},
inline constexpr Meaning kMeanings[] = {PP_MEASUREMENTS(PP_MEANING)};
#undef PP_MEANING
}  // namespace measured

// The usual likeness of inliers between two real photos of a place. "Sharpness" is how far a fit's
// likeness exceeds it: near-identical matches mean a flat print, whose every part should agree.
constexpr float kUsualLikeness = 1.1f;

// A missing measurement is NaN: the model lacks the data for it, or the fit was too weak to
// inspect.
struct Measurements : std::array<float, measured::kCount> {
  Measurements() { fill(NAN); }

  // Leaves what a model with no other place would have measured.
  void forget_other_places() { std::fill(begin() + measured::stranger_first, end(), NAN); }
  float sharpness() const { return std::max((*this)[measured::likeness] - kUsualLikeness, 0.0f); }
};

}  // namespace placeprint
