# What `cpack` makes: a tarball that works wherever it is unpacked, and on Debian a package.

set(CPACK_GENERATOR TGZ)
find_program(STREAMCC_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(STREAMCC_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_FILE_NAME "streamcc-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The streamcc developers")
set(CPACK_PACKAGE_DESCRIPTION
    "streamcc turns kernels in a small language like Brook+ into tuned, readable code for
SIMD processors and GPUs, behind one C header and a thin runtime.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | clang, libc6-dev, pkgconf")
# The JIT loads LLVM only when it is used, which dpkg-shlibdeps cannot see.
if(TARGET streamjit)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libllvm19")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, opencl-icd")
include(CPack)
