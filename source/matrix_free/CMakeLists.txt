target_sources(landau_core PRIVATE
  batch_matrix_free.cc colouring.cc geometry_writer.cc hanging_patterns.cc
  mesh_tables.cc pack_storage.cc quadrature.cc space_tables.cc sparse_matrix.cc)
