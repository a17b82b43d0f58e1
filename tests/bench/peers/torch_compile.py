"""Times the GPU rows that tensors can express under torch.compile, beside the benchmark's own.

usage: torch_compile.py BENCH [ROW...]

PyTorch cannot be loaded as a peer's module, so this runs BENCH for streamcc's time, straight after
its own. Each compiled function is first checked against the same function uncompiled.
"""
import re
import statistics
import subprocess
import sys
import time
from typing import Callable, NamedTuple

try:
    import torch
    from torch import Tensor
except ImportError:
    print("torch.compile    missing: PyTorch is not installed")
    sys.exit(0)

BATCHES = 5
BATCH_SECONDS = 0.005
CHECKED_BODIES = 256


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape, device="cuda").uniform_(low, high)


def saxpy(x: Tensor, y: Tensor) -> Tensor:
    return 2.5 * x + y


def total(x: Tensor) -> Tensor:
    return x.sum()


def row_sums(x: Tensor) -> Tensor:
    return x.sum(1)


def column_sums(x: Tensor) -> Tensor:
    return x.sum(0)


def potential(alpha: Tensor, x: Tensor, y: Tensor, z: Tensor) -> Tensor:
    return torch.exp(alpha * (x * x + y * y + z * z)[:, None])


def normal_cdf(d: Tensor) -> Tensor:
    k = 1 / (1 + 0.2316419 * d.abs())
    series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 +
                  k * (-1.821255978 + k * 1.330274429))))
    tail = 0.3989422804 * torch.exp(-0.5 * d * d) * series
    return torch.where(d > 0, 1 - tail, tail)


def black_scholes(spot: Tensor, strike: Tensor, years: Tensor) -> tuple[Tensor, Tensor]:
    rate, volatility = 0.02, 0.3
    spread = volatility * years.sqrt()
    d1 = (torch.log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread
    n1, n2 = normal_cdf(d1), normal_cdf(d1 - spread)
    discounted = strike * torch.exp(-rate * years)
    return spot * n1 - discounted * n2, discounted * (1 - n2) - spot * (1 - n1)


def convolution(image: Tensor, weights: Tensor) -> Tensor:
    """As shifted copies, which the compiler fuses into one kernel."""
    height, width = image.shape
    padded = torch.nn.functional.pad(image[None], (2, 2, 2, 2), mode="replicate")[0]
    return sum(weights[y, x] * padded[y:y + height, x:x + width]
               for y in range(5) for x in range(5))


def nbody(pulled: Tensor, bodies: Tensor) -> Tensor:
    d = [bodies[None, :, axis] - pulled[:, None, axis] for axis in range(3)]
    inverse = torch.rsqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01)
    pull = bodies[None, :, 3] * inverse * inverse * inverse
    return torch.stack([(along * pull).sum(1) for along in d], 1)


class Row(NamedTuple):
    function: Callable
    make_inputs: Callable[[], list[Tensor]]


ROWS = {
    "saxpy/2^28": Row(saxpy, lambda: [uniform(-1, 1, 1 << 28) for _ in range(2)]),
    "sum/2^28": Row(total, lambda: [uniform(0, 1, 1 << 28)]),
    "row_sums/16384x16384": Row(row_sums, lambda: [uniform(0, 1, 16384, 16384)]),
    "column_sums/16384x16384": Row(column_sums, lambda: [uniform(0, 1, 16384, 16384)]),
    "potential/2^19": Row(potential, lambda: [uniform(-1, 0, 512)] +
                          [uniform(-1, 1, 1 << 19) for _ in range(3)]),
    "black_scholes/2^26": Row(black_scholes, lambda: [
        uniform(20, 60, 1 << 26), uniform(20, 60, 1 << 26), uniform(0.25, 10, 1 << 26)]),
    "convolution/16384": Row(convolution, lambda: [uniform(0, 1, 16384, 16384),
                                                   uniform(0, 1, 5, 5)]),
    "mxm/4096": Row(torch.matmul, lambda: [uniform(-1, 1, 4096, 4096) for _ in range(2)]),
    "nbody/131072": Row(nbody, lambda: [uniform(0, 1, 131072, 4)] * 2),
}


def check(row: Row, result: Tensor, inputs: list[Tensor]) -> None:
    if row.function is nbody:  # uncompiled, all its pairs would not fit in memory
        result, inputs = result[:CHECKED_BODIES], [inputs[0][:CHECKED_BODIES], inputs[1]]
    expected = row.function(*inputs)
    largest = (expected[0] if isinstance(expected, tuple) else expected).abs().max().item()
    torch.testing.assert_close(result, expected, rtol=0, atol=1e-3 * largest)


def time_batch(function: Callable, inputs: list[Tensor], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        function(*inputs)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def time_torch(row: Row) -> tuple[float, float]:
    """The seconds of the first call, and the median of later ones."""
    inputs = row.make_inputs()
    compiled = torch.compile(row.function, dynamic=False)
    first = time_batch(compiled, inputs, 1)
    check(row, compiled(*inputs), inputs)
    torch.cuda.synchronize()
    calls = 1 + int(BATCH_SECONDS / time_batch(compiled, inputs, 1))
    return first, statistics.median(time_batch(compiled, inputs, calls) for _ in range(BATCHES))


def time_streamcc(bench: str, name: str) -> float:
    output = subprocess.run([bench, "-gpu", "-targets=cuda", "-peers=none", "-rounds=1", name],
                            check=True, capture_output=True, text=True).stdout
    number, unit = re.findall(rf"^{re.escape(name)} +([0-9.]+) ([mun])s", output, re.MULTILINE)[0]
    return float(number) * {"m": 1e-3, "u": 1e-6, "n": 1e-9}[unit]


def main(bench: str, names: list[str]) -> None:
    if not torch.cuda.is_available():
        print("torch.compile    missing: PyTorch finds no GPU")
        return
    print(f"torch.compile    PyTorch {torch.__version__}")
    for name in names or ROWS:
        first, peer = time_torch(ROWS[name])
        torch.cuda.empty_cache()
        own = time_streamcc(bench, name)
        print(f"{name:25}{1e3 * own:7.3f} ms | torch.compile {1e3 * peer:7.3f} ms "
              f"{peer / own:5.2f}x, after a first call of {first:.1f} s", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(ROWS):
        sys.exit(f"{__doc__}\nThe rows are {', '.join(ROWS)}.")
    main(sys.argv[1], sys.argv[2:])
