cmake_minimum_required(VERSION 3.28)
project(heat LANGUAGES Fortran)

find_package(OpenMP REQUIRED)
add_library(rod src/material.f90 src/rod.f90)
target_link_libraries(rod PUBLIC OpenMP::OpenMP_Fortran)
add_executable(heat app/main.f90)
target_link_libraries(heat PRIVATE rod)
