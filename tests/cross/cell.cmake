# A toolchain for an emulated Cell: Debian's PowerPC compilers, qemu, and the model in cell/.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ppc64)
set(CMAKE_C_COMPILER powerpc64-linux-gnu-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cell -O1")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-ppc64 -L /usr/powerpc64-linux-gnu)
set(STREAMCC_SPU_GCC "${CMAKE_CURRENT_LIST_DIR}/cell/bin/spu-gcc" CACHE FILEPATH "")
set(STREAMCC_EMBEDSPU "${CMAKE_CURRENT_LIST_DIR}/cell/bin/ppu-embedspu" CACHE FILEPATH "")
set(STREAMCC_SPU_LIBRARIES spe_model)
