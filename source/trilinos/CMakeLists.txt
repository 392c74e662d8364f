# deal.II's Trilinos supplies the headers and the libraries.
target_sources(landau_full PRIVATE solvers.cc tpetra.cc)
# Trilinos 13.2 has templates that could not be instantiated, and never are.
target_compile_options(landau_full PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-template-body>)
