project('heat', 'fortran')

openmp = dependency('openmp')
rod = static_library('rod', 'src/material.f90', 'src/rod.f90', dependencies: openmp)
executable('heat', 'app/main.f90', link_with: rod, dependencies: openmp)
