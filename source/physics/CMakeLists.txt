target_sources(landau_core PRIVATE block_kernels.cc box_skeleton.cc bump.cc cell_kernels.cc
  collision_integral.cc collision_table.cc collision_term.cc diagnostics.cc discretization.cc
  factorized_blocks.cc field_term.cc grid_quadrature.cc implicit_step.cc integral_cache.cc
  integral_sum.cc kinetic_equation.cc mirror_classes.cc model_block.cc moment_correction.cc
  moments.cc node_tables.cc plasma.cc point_sum.cc point_tree.cc relativistic_interaction.cc
  self_term.cc shared_inverses.cc shares.cc species_blocks.cc tabulate.cc terms/avalanche.cc
  terms/background.cc terms/field_laws.cc terms/losses.cc terms/source.cc terms/synchrotron.cc
  tile_integrals.cc tree_sum.cc)
if(NOT LANDAU_ON_GPU)
  target_sources(landau_core PRIVATE cell_lane_blocks.cc)
endif()

foreach(kernel IN LISTS LANDAU_KERNELS)
  configure_file(cell_kernels_of_degree.cc.in cell_kernels_${kernel}.cc)
  target_sources(landau_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cell_kernels_${kernel}.cc)
endforeach()
