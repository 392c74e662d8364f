#include <landau/base/error.h>
#include <landau/program/formula.h>

#include <muParser.h>

#include <memory>

namespace Landau
{
std::function<double(const Velocity &)> parse_formula(const std::string &text, const int dimension)
{
  struct Formula
  {
    mu::Parser parser;
    Velocity v = {};
  };
  const auto formula = std::make_shared<Formula>();
  const char *const names[] = {dimension == 2 ? "vperp" : "vx", "vy", "vz"};
  try {
    for (int d = 0; d < dimension; ++d)
      formula->parser.DefineVar(names[axis_of(dimension, d)], &formula->v[axis_of(dimension, d)]);
    formula->parser.DefineConst("pi", Constants::pi);
    formula->parser.SetExpr(text);
    formula->parser.Eval();
  } catch (const mu::ParserError &error) {
    fail("Cannot read the formula '", text, "', whose variables are ",
         dimension == 2 ? "vperp" : "vx, vy", " and vz: ", error.GetMsg());
  }
  require(formula->parser.GetNumResults() == 1, "The formula '", text,
          "' has a comma outside a function. Write numbers with a decimal point.");
  return [formula](const Velocity &v) {
    formula->v = v;
    return formula->parser.Eval();
  };
}
} // namespace Landau
