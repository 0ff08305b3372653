# The package file that likwid installs gives its target no location and no headers.
find_path(Likwid_INCLUDE_DIR likwid.h)
find_library(Likwid_LIBRARY likwid)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Likwid REQUIRED_VARS Likwid_LIBRARY Likwid_INCLUDE_DIR)

if(Likwid_FOUND AND NOT TARGET Likwid::Likwid)
  add_library(Likwid::Likwid UNKNOWN IMPORTED)
  set_target_properties(Likwid::Likwid PROPERTIES
    IMPORTED_LOCATION "${Likwid_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Likwid_INCLUDE_DIR}")
endif()
