# deal.II's Trilinos supplies the headers and the libraries.
target_sources(landau_full PRIVATE solvers.cc tpetra.cc)
