#pragma once

#include <landau/physics/point_tree.h>

namespace Landau
{
/// A symmetric tensor, the same for D and K.
using SelfTerm = Tensor<6, double>;

/// For each point, the tensor of the pair with itself that makes the sum over all points equal
/// ∫U d³v'. For a kernel of homogeneity k that integral is ∮ U (v' − v)·n dS / (3 + k).
std::vector<SelfTerm> compute_self_terms(const Interaction &interaction, const GridQuadrature &grid,
                                         const BoxSkeleton *skeleton);
} // namespace Landau
