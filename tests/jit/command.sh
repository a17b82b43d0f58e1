#!/usr/bin/env bash
# -emit=llvm, what does and does not need LLVM, and the installed library.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need cmake ninja pkg-config
cp "$inputs/scale.sk" .

expect 0 'define void @scale_scalar_general(ptr %frame' streamcc scale.sk -emit=llvm -target=scalar
expect 0 ' x float>' streamcc scale.sk -emit=llvm -target=cpu,opencl
expect 1 'the target spu cannot be compiled at run time' streamcc scale.sk -emit=llvm -target=spu
same 'files after -emit=llvm' scale.sk "$(listing .)"

expect 0 libLLVM env LD_DEBUG=files "$STREAMCC" scale.sk -emit=llvm -target=scalar
LD_DEBUG=files streamcc scale.sk "$every_target" 2>loaded
grep -q libstreamrt loaded
grep -q LLVM loaded && fail 'a plain compile loaded LLVM'

cmake --install "$BUILD_DIR" --prefix installed >/dev/null
mv installed 'moved'
code_in docs/jit.md sk_compile >main.c
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name streamjit.pc)")
export PKG_CONFIG_PATH
# shellcheck disable=SC2046
"$CC" "${sanitizer_flags[@]}" "${warnings[@]}" main.c $(pkg-config --cflags --libs streamjit) -o main
expect 0 '2 16 54' env PATH= ./main
same 'what the library exports' 'sk_call sk_compile sk_compile_log sk_program_free sk_program_type' \
    "$(nm -D --defined-only -j "$PKG_CONFIG_PATH/../libstreamjit.so" | grep -v asan | xargs)"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(streamcc REQUIRED)
add_executable(app main.c)
target_link_libraries(app PRIVATE streamcc::streamjit)
END
cmake -G Ninja -B user -DCMAKE_PREFIX_PATH="$PWD/moved" -DCMAKE_C_FLAGS="$SANITIZER_FLAGS" >/dev/null
cmake --build user >/dev/null
expect 0 '2 16 54' user/app

rm "$PKG_CONFIG_PATH"/../streamjit-*/preprocessor
expect 1 'cannot start the preprocessor' ./main

expect 0 'Leaving out libstreamjit' cmake -G Ninja -S "$SOURCE_DIR" -B bare -DSTREAMCC_TESTS=OFF \
    -DSTREAMCC_SAMPLES=OFF -DSTREAMCC_LLVM_CONFIG=false -DCMAKE_BUILD_TYPE=None
if [[ ${1:-} == build ]]; then
    cmake --build bare --parallel 2 >/dev/null
    expect 0 '' bare/bin/streamcc scale.sk
    expect 1 'this build of streamcc has no JIT' bare/bin/streamcc scale.sk -emit=llvm
fi
