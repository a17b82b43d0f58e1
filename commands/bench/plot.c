/* Draws a roofline as SVG: operations a second against operations a byte, both on logarithmic axes.
 * Each target has a roof, and each kernel a point below it. */
#include "bench/report.h"

#include <math.h>
#include <string.h>

enum {
    LEFT = 72,
    TOP = 48,
    WIDTH = 680,
    HEIGHT = 400,
    RIGHT_MARGIN = 32,
    LEGEND_TOP = TOP + HEIGHT + 72,
    LINE = 20,
    LETTER = 7, /* about the width of one */
    MOST_NUDGES = 12
};

#define GIGA 1e9

/* Okabe and Ito's colours, which stay apart for the colour-blind. */
static const char *const colours[TARGET_COUNT] = {
    [TARGET_SCALAR] = "#777777", [TARGET_SSE] = "#e69f00",  [TARGET_AVX2] = "#009e73",
    [TARGET_AVX512] = "#0072b2", [TARGET_NEON] = "#0072b2", [TARGET_SPU] = "#56b4e9",
    [TARGET_OPENCL] = "#cc79a7", [TARGET_CUDA] = "#d55e00"};

/* In powers of ten. */
typedef struct range {
    double low;
    double high;
} range;

typedef struct label {
    double left;
    double right;
    double y;
} label;

typedef struct plot {
    text *out;
    const report *all;
    range x;
    range y;
    label *labels;
    uint32_t label_count;
} plot;

static bool has_point(const measurement *m) {
    return !m->problem && measurement_operations(m) > 0 && m->work.bytes > 0;
}

static double intensity_of(const measurement *m) {
    return measurement_operations(m) / m->work.bytes;
}

static double rate_of(const measurement *m) {
    return measurement_operations(m) / m->seconds / GIGA;
}

static bool is_mostly_double(const measurement *m) {
    return m->work.double_operations > m->work.float_operations;
}

static double peak_of(const measurement *m) {
    return (is_mostly_double(m) ? m->double_ceiling : m->float_ceiling) / GIGA;
}

static bool has_roof(const measurement *m) {
    return !m->problem && peak_of(m) > 0 && m->byte_ceiling > 0;
}

static double ridge_of(const measurement *m) {
    return peak_of(m) * GIGA / m->byte_ceiling;
}

static void include(range *r, double value) {
    r->low = fmin(r->low, floor(log10(value / 1.5)));
    r->high = fmax(r->high, ceil(log10(value * 1.5)));
}

static void find_ranges(plot *p) {
    p->x = (range){-1, 2};
    p->y = (range){1, 2};
    for (const measurement *m = p->all->rows; m < p->all->rows + p->all->count; m++) {
        if (has_point(m)) {
            include(&p->x, intensity_of(m));
            include(&p->y, rate_of(m));
        }
        if (has_roof(m)) {
            include(&p->x, ridge_of(m));
            include(&p->y, peak_of(m));
        }
    }
}

static double x_of(const plot *p, double intensity) {
    return LEFT + WIDTH * (log10(intensity) - p->x.low) / (p->x.high - p->x.low);
}

static double y_of(const plot *p, double rate) {
    return TOP + HEIGHT * (p->y.high - log10(rate)) / (p->y.high - p->y.low);
}

static void put_text(const plot *p, double x, double y, const char *attributes, const char *words) {
    text_format(p->out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    quote_xml(p->out, words);
    text_put(p->out, "</text>\n");
}

static void put_axes(const plot *p) {
    arena *memory = p->out->owner;
    for (int power = (int)p->x.low; power <= (int)p->x.high; power++) {
        const double x = x_of(p, pow(10, power));
        text_format(p->out, "<path d=\"M%.1f %dv%d\" stroke=\"#ddd\"/>\n", x, TOP, HEIGHT);
        put_text(p, x, TOP + HEIGHT + 18, " text-anchor=\"middle\"",
                 arena_format(memory, "%g", pow(10, power)));
    }
    for (int power = (int)p->y.low; power <= (int)p->y.high; power++) {
        const double y = y_of(p, pow(10, power));
        text_format(p->out, "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>\n", LEFT, y, WIDTH);
        put_text(p, LEFT - 8, y + 4, " text-anchor=\"end\"",
                 arena_format(memory, "%g", pow(10, power)));
    }
    text_format(
        p->out,
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#444\"/>\n",
        LEFT, TOP, WIDTH, HEIGHT);
    put_text(p, LEFT + WIDTH / 2.0, TOP + HEIGHT + 40, " text-anchor=\"middle\"",
             "FLOP for each byte of the arguments");
    put_text(p, -(TOP + HEIGHT / 2.0), 18, " text-anchor=\"middle\" transform=\"rotate(-90)\"",
             "GFLOP/s");
}

/* ---- Roofs ---- */

/* A kernel that arithmetic bounds needs no slope of its own, so it shares any other's roof. */
static bool is_new_roof(const plot *p, const measurement *m) {
    for (const measurement *other = p->all->rows; other < p->all->rows + p->all->count; other++) {
        if (!has_roof(other) || other->target != m->target || peak_of(other) != peak_of(m))
            continue;
        if (measurement_computes(m) ? other < m || !measurement_computes(other)
                                    : other < m && !measurement_computes(other) &&
                                          other->byte_ceiling == m->byte_ceiling)
            return false;
    }
    return has_roof(m);
}

static const char *stroke_of(const plot *p, const measurement *m) {
    return arena_format(p->out->owner, "fill=\"none\" stroke=\"%s\" stroke-width=\"2\"%s",
                        colours[m->target], is_mostly_double(m) ? " stroke-dasharray=\"6 4\"" : "");
}

static void put_roof(const plot *p, const measurement *m, uint32_t line) {
    const double bandwidth = m->byte_ceiling / GIGA;
    const double start = fmax(pow(10, p->x.low), pow(10, p->y.low) / bandwidth);
    text_format(p->out, "<path d=\"M%.1f %.1fL%.1f %.1fH%d\" %s/>\n", x_of(p, start),
                y_of(p, start * bandwidth), x_of(p, ridge_of(m)), y_of(p, peak_of(m)), LEFT + WIDTH,
                stroke_of(p, m));
    const uint32_t y = LEGEND_TOP + line * LINE;
    text_format(p->out, "<path d=\"M%d %uh28\" %s/>\n", LEFT, y - 4, stroke_of(p, m));
    put_text(p, LEFT + 36, y, "",
             arena_format(p->out->owner,
                          "%s: %.4g GFLOP/s in %s, and %.4g GB/s over the %.3g MB of %s",
                          targets[m->target].name, round(peak_of(m)),
                          is_mostly_double(m) ? "double" : "float", round(bandwidth),
                          m->work.footprint / 1e6, m->kernel));
}

/* ---- Points ---- */

static bool is_fastest(const plot *p, const measurement *m) {
    for (const measurement *other = p->all->rows; other < p->all->rows + p->all->count; other++)
        if (other->kernel == m->kernel && has_point(other) && rate_of(other) > rate_of(m))
            return false;
    return true;
}

static bool is_covered(const plot *p, label wanted) {
    for (const label *l = p->labels; l && l < p->labels + p->label_count; l++)
        if (l->left < wanted.right && wanted.left < l->right && fabs(l->y - wanted.y) < LINE * 0.7)
            return true;
    return false;
}

static void put_label(plot *p, const char *name, double x, double y) {
    const double width = LETTER * (double)strlen(name);
    const bool goes_left = x + 10 + width > LEFT + WIDTH;
    const double left = goes_left ? x - 10 - width : x + 10;
    label place = {left, left + width, y + 10};
    for (int i = 0; i < MOST_NUDGES && is_covered(p, place); i++)
        place.y += LINE * 0.7;
    ARENA_PUSH(p->out->owner, p->labels, p->label_count, place);
    const double edge = goes_left ? place.right : place.left;
    if (place.y > y + 10)
        text_format(p->out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#999\"/>\n", x, y, edge,
                    place.y - 4);
    put_text(p, edge, place.y,
             goes_left ? " class=\"name\" text-anchor=\"end\"" : " class=\"name\"", name);
}

static void put_point(plot *p, const measurement *m) {
    const double x = x_of(p, intensity_of(m));
    const double y = y_of(p, rate_of(m));
    text_format(p->out,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\" fill=\"%s\" stroke=\"#fff\"><title>%s on "
                "%s: %.3g GFLOP/s at %.3g FLOP a byte</title></circle>\n",
                x, y, colours[m->target], m->kernel, targets[m->target].name, rate_of(m),
                intensity_of(m));
    if (is_fastest(p, m))
        put_label(p, m->kernel, x, y);
}

/* Gives the lines of the legend. */
static uint32_t put_contents(plot *p) {
    const measurement *const rows = p->all->rows;
    uint32_t lines = 0;
    put_axes(p);
    for (uint32_t i = 0; i < p->all->count; i++)
        if (is_new_roof(p, &rows[i]))
            put_roof(p, &rows[i], lines++);
    for (uint32_t i = 0; i < p->all->count; i++) {
        if (has_point(&rows[i]))
            put_point(p, &rows[i]);
        else if (!rows[i].problem && (i == 0 || rows[i - 1].kernel != rows[i].kernel))
            put_text(
                p, LEFT, LEGEND_TOP + lines++ * LINE, "",
                arena_format(p->out->owner, "%s is not shown, as it has no %s.", rows[i].kernel,
                             rows[i].work.bytes > 0 ? "floating-point operations that were counted"
                                                    : "streams"));
    }
    return lines;
}

void report_plot(text *out, const report *all) {
    text body = {.owner = out->owner};
    plot p = {.out = &body, .all = all};
    find_ranges(&p);
    const char *title = arena_format(out->owner, "Roofline of %s", all->path);
    put_text(&p, LEFT, 30, " font-size=\"16\" font-weight=\"bold\"", title);
    const uint32_t height = LEGEND_TOP + put_contents(&p) * LINE;
    const int width = LEFT + WIDTH + RIGHT_MARGIN;
    text_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 "
        "%d %u\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n<title>",
        width, height, width, height);
    quote_xml(out, title);
    text_format(out,
                "</title>\n<style>.name { stroke: #fff; stroke-width: 3; paint-order: stroke "
                "}</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                text_string(&body));
}
