#!/usr/bin/env bash
# With no GPU to run them, the CUDA of the other tests' kernels at least passes NVRTC's front end.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
"$NVRTC_COMPILE"

# A fused stencil that checks its subscripts, in a module with nothing else.
cat >edges.sk <<'END'
kernel void smooth(float u[][], out float r<>) {
    int x = instance().x, y = instance().y;
    if (x > 0 && y > 0 && x < extent(u).x - 1 && y < extent(u).y - 1)
        r = u[y][x] + u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1];
}
pipeline void steps(int n, inout float u<>, inout float v<>) {
    for (int i = 0; i < n; i++) { smooth(u, v); swap(u, v); }
}
END
for file in edges.sk "$SOURCE_DIR"/tests/{random,bench/wide/{batch5,windows}}/*.sk; do
    streamcc "$file" -target=cuda -prefix=k_ 2>/dev/null
done
"$NVRTC_COMPILE" --fdevice-syntax-only ./*.cu
