#include <landau/physics/coulomb_logarithm.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
using Constants::electron_mass;
using Constants::proton_mass;

TEST(CoulombLogarithm, HasTheFormularyValues)
{
  const Population electron = {electron_mass, -1, 1e20, 2000}, proton = {proton_mass, 1, 1e20, 500};
  const Population tungsten = {183 * proton_mass, 20, 1e16, 1000};
  EXPECT_NEAR(nrl_coulomb_logarithm(electron, electron), 15.483, 5e-4);
  EXPECT_NEAR(nrl_coulomb_logarithm(electron, proton), 15.483, 5e-4);
  EXPECT_NEAR(nrl_coulomb_logarithm(electron, tungsten), 15.288, 5e-4);
  EXPECT_NEAR(nrl_coulomb_logarithm(proton, proton), 15.857, 5e-4);
  EXPECT_NEAR(nrl_coulomb_logarithm(proton, tungsten), 13.204, 5e-4);
}

TEST(CoulombLogarithm, IsSymmetricAndStaysPositiveInColdDenseMatter)
{
  const Population all[] = {{electron_mass, -1, 1e30, 0.1},
                            {electron_mass, 1, 1e18, 50},
                            {proton_mass, 1, 1e20, 500},
                            {12 * proton_mass, 6, 1e29, 1}};
  for (const Population &a : all)
    for (const Population &b : all) {
      EXPECT_DOUBLE_EQ(nrl_coulomb_logarithm(a, b), nrl_coulomb_logarithm(b, a));
      EXPECT_GE(nrl_coulomb_logarithm(a, b), 2);
    }
}
} // namespace
} // namespace Landau::Testing
