/* Expressions. Each has exactly the type that was asked for, and needs no parentheses around it. */
#include "generator.h"

static const pattern operands[] = {
    {14, ANYTHING, 0, "$V"},
    {7, ANYTHING, GATHERS, "$G"},
    {2, NUMBERS | NARROWS, SCALAR, "$K"},
};

static const pattern operations[] = {
    {40, ANYTHING, 0, "$V"},
    {40, ANYTHING, GATHERS, "$G"},
    {25, ANYTHING, HELPERS, "$H"},
    {12, ANYTHING, BRANCHES, "($c ? $e : $e)"},
    {8, NUMBERS, VECTORS, "($b ? $e : $e)"},
    {10, ANYTHING & ~RECORDS, VECTORS, "$C"},
    {8, NUMBERS, 0, "$T($o)"},
    {100, NARROWS, 0, "$T($o)"},

    {40, NUMBERS, 0, "($e + $e)"},
    {25, NUMBERS, 0, "($e - $e)"},
    {25, NUMBERS, 0, "($e * $e)"},
    {10, NUMBERS, 0, "($e * $e + $e)"},
    {8, NUMBERS, 0, "($s * $e)"},
    {8, NUMBERS, 0, "($e * $K)"},
    {8, NUMBERS, 0, "($e + $K)"},
    {4, NUMBERS, 0, "($K - $e)"},
    {4, NUMBERS, 0, "$T($o + $e)"},
    {2, NUMBERS, 0, "$T($o * $o)"},
    {5, NUMBERS, 0, "(-$e)"},
    {8, NUMBERS, DIVISION, "($e / $e)"},
    {10, NUMBERS, DIVISION, "($e / $K)"},
    {5, NUMBERS, 0, "abs($e)"},
    {5, NUMBERS, 0, "min($e, $e)"},
    {5, NUMBERS, 0, "max($e, $e)"},
    {2, NUMBERS, 0, "max($e, $T($K))"},
    {2, NUMBERS, 0, "min($T($K), $e)"},
    {3, NUMBERS, 0, "clamp($e, $e, $e)"},

    {8, INTEGERS, DIVISION, "($e % $e)"},
    {10, INTEGERS, DIVISION, "($e % $K)"},
    {6, INTEGERS, 0, "($e & $e)"},
    {6, INTEGERS, 0, "($e & $K)"},
    {6, INTEGERS, 0, "($e | $e)"},
    {12, INTEGERS, 0, "($e ^ $e)"},
    {3, INTEGERS, 0, "(~$e)"},
    {3, INTEGERS, 0, "($e << $s)"},
    {3, INTEGERS, 0, "($e >> $e)"},
    {4, INTEGERS, 0, "($e << $K)"},
    {6, INTEGERS, 0, "($e >> $K)"},
    {2, INTEGERS, 0, "$T(popcount($e))"},
    {2, INTEGERS, 0, "$T(clz($e))"},
    {2, INTEGERS, 0, "mulhi($e, $e)"},
    {3, INTEGERS, 0, "$T($b)"},
    {3, WORDS, SCALAR | ROUNDING, "$T(float_bits((float)($r)))"},
    {3, INTEGERS & ~WORDS, SCALAR | ROUNDING, "$T(double_bits((double)($r)))"},
    {2, WORDS, SCALAR | GATHERS, "$T($E)"},

    {5, REALS, 0, "sqrt(abs($e))"},
    {1, REALS, 0, "sqrt($e)"},
    {2, REALS, 0, "floor($e)"},
    {2, REALS, 0, "ceil($e)"},
    {2, REALS, 0, "trunc($e)"},
    {2, REALS, 0, "round($e)"},
    {1, REALS, 0, "frac($e)"},
    {1, REALS, 0, "sign($e)"},
    {1, REALS, 0, "saturate($e)"},
    {1, REALS, 0, "step($e, $e)"},
    {2, REALS, 0, "lerp($e, $e, $e)"},
    {2, REALS, SCALAR | VECTORS, "dot($v, $v)"},
    {1, REALS, SCALAR | VECTORS, "length($v)"},
    {1, REALS, SCALAR | VECTORS, "distance($v, $v)"},
    {1, REALS, SCALAR | VECTORS, "cross($v, $v).y"},
    {1, REALS, SCALAR | VECTORS, "normalize($v).z"},
    {1, REALS, SCALAR, "copysign($e, $T(number($e)))"},
    {1, FLOATS, SCALAR, "asfloat((uint)($j))"},
    {1, DOUBLES, SCALAR, "asdouble((ulong)($j))"},
    {3, FLOATS, SCALAR | POSITIONS, "place.$X"},

    {6, REALS, MATH, "exp($e)"},
    {3, REALS, MATH, "log(abs($e))"},
    {3, REALS, MATH, "sin($e)"},
    {3, REALS, MATH, "rsqrt(abs($e))"},
    {2, REALS, MATH | SCALAR, "cos($e)"},
    {1, REALS, MATH | SCALAR, "tan($e)"},
    {1, REALS, MATH | SCALAR, "exp2($e)"},
    {1, REALS, MATH | SCALAR, "expm1($e)"},
    {1, REALS, MATH | SCALAR, "log2($e)"},
    {1, REALS, MATH | SCALAR, "log10($e)"},
    {1, REALS, MATH | SCALAR, "log1p($e)"},
    {2, REALS, MATH | SCALAR, "pow(abs($e), $e)"},
    {1, REALS, MATH | SCALAR, "pow($e, $K)"},
    {1, REALS, MATH | SCALAR, "cbrt($e)"},
    {1, REALS, MATH | SCALAR, "hypot($e, $e)"},
    {1, REALS, MATH | SCALAR, "asin(frac($e))"},
    {1, REALS, MATH | SCALAR, "acos(frac($e))"},
    {1, REALS, MATH | SCALAR, "atan($e)"},
    {1, REALS, MATH | SCALAR, "atan2($e, $e)"},
    {1, REALS, MATH | SCALAR, "sinh($e)"},
    {1, REALS, MATH | SCALAR, "cosh($e)"},
    {1, REALS, MATH | SCALAR, "tanh($e)"},
    {1, REALS, MATH | SCALAR, "erf($e)"},
    {1, REALS, MATH | SCALAR, "erfc($e)"},
    {2, REALS, MATH | SCALAR, "fmod($e, $e)"},
    {2, REALS, MATH | SCALAR, "fma($e, $e, $e)"},
    {1, REALS, MATH | SCALAR, "ldexp($e, $i)"},
    {1, FLOATS, MATH | SCALAR, "random_uniform((ulong)(n), (ulong)($j))"},
    {1, FLOATS, MATH | SCALAR, "random_normal((ulong)($j), (ulong)($j))"},

    {90, BOOLS, 0, "($o < $o)"},
    {50, BOOLS, 0, "($o > $o)"},
    {40, BOOLS, 0, "($o <= $o)"},
    {40, BOOLS, 0, "($o >= $0)"},
    {15, BOOLS, 0, "($o == $o)"},
    {15, BOOLS, 0, "($o != $o)"},
    {30, BOOLS, 0, "($e && $e)"},
    {30, BOOLS, 0, "($e || $e)"},
    {15, BOOLS, 0, "(!$e)"},
    {5, BOOLS, 0, "($e != $e)"},
    {30, BOOLS, SCALAR, "(($j & $1) == 0)"},
    {20, BOOLS, SCALAR, "(n > $1 * $1)"},
    {20, BOOLS, SCALAR | POSITIONS, "($Q < n + $0)"},
    {15, BOOLS, SCALAR | POSITIONS, "($Q >= $1)"},
    {10, BOOLS, SCALAR | POSITIONS, "($Q % $1 == 0)"},
    {10, BOOLS, SCALAR | POSITIONS | GATHERS, "(p.x + $0 < $E - $0)"},
    {10, BOOLS, SCALAR | POSITIONS | GATHERS, "($Q == 0 || p.x == $E - 1)"},
    {10, BOOLS, SCALAR | POSITIONS | GATHERS, "($Q - $1 > 0 && $E - $1 > p.x)"},
    {20, BOOLS, SCALAR | COUNTER, "($m != $0)"},
    {15, BOOLS, SCALAR | VECTORS, "any($q)"},
    {15, BOOLS, SCALAR | VECTORS, "all($q)"},
    {3, BOOLS, SCALAR | ROUNDING, "isnan($r)"},
    {2, BOOLS, SCALAR | ROUNDING, "isinf($r)"},
    {3, BOOLS, SCALAR | ROUNDING, "isfinite($r)"},

    {5, NUMBERS, SIDE_EFFECTS | SCALAR, "$T(count++)"},
    {3, NUMBERS, SIDE_EFFECTS | SCALAR, "$T(--count)"},
    {5, NUMBERS, SIDE_EFFECTS | SCALAR, "$T((count += $i))"},
    {15, BOOLS, SIDE_EFFECTS | SCALAR, "($c && ++count > $0)"},
};

void put_swizzle(generator *g, uint32_t from, uint32_t to) {
    put(g, ".");
    for (uint32_t i = 0; i < to; i++)
        putf(g, "%c", "xyzw"[dice_below(&g->dice, from)]);
}

/* A vector from parts, or any width from another. */
void put_constructor(generator *g, type t, uint32_t depth) {
    if (t.width == 1 || dice_percent(&g->dice, 40)) {
        const uint32_t width = dice_between(&g->dice, 2, 4);
        put(g, "(");
        put_expression(g, (type){t.scalar, width}, depth);
        put(g, ")");
        put_swizzle(g, width, t.width);
        return;
    }
    putf(g, "%s(", type_name(g, t));
    for (uint32_t left = t.width; left > 0;) {
        const uint32_t part = dice_between(&g->dice, 1, left == t.width ? left - 1 : left);
        put_expression(g, (type){t.scalar, part}, depth / 2);
        left -= part;
        put(g, left ? ", " : ")");
    }
}

void put_expression(generator *g, type t, uint32_t depth) {
    context c = {t, depth ? depth - 1 : 0, .axis = 0};
    if (depth == 0)
        EXPAND_ONE(g, operands, &c);
    else
        EXPAND_ONE(g, operations, &c);
}
