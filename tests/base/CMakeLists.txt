landau_add_suite(base dense.cc teams.cc)
