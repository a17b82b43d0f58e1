/* The table and the JSON of `streamcc bench`. */
#include "bench/report.h"

#include "trial/timer.h"

#include <math.h>
#include <string.h>

#define GIGA 1e9

static double seconds_for(double amount, double ceiling) {
    return ceiling > 0 ? amount / ceiling : 0;
}

static double arithmetic_seconds(const measurement *m) {
    return seconds_for(m->work.float_operations, m->float_ceiling) +
           seconds_for(m->work.double_operations, m->double_ceiling);
}

static double memory_seconds(const measurement *m) {
    return seconds_for(m->work.bytes, m->byte_ceiling);
}

bool measurement_computes(const measurement *m) {
    return arithmetic_seconds(m) > memory_seconds(m);
}

static double share_of(const measurement *m) {
    return fmax(arithmetic_seconds(m), memory_seconds(m)) / m->seconds;
}

/* ---- The table ---- */

static void put_rate(text *out, int width, double rate) {
    text_format(out, "%*.*f", width,
                rate >= 100 * GIGA  ? 0
                : rate >= 10 * GIGA ? 1
                                    : 2,
                rate / GIGA);
}

static void put_heading(text *out, const measurement *m) {
    text_format(out, "%s %s\n  %.3g MB", m->kernel, m->arguments, m->work.bytes / 1e6);
    if (m->is_counted && measurement_operations(m) == 0)
        text_put(out, " a call; work on integers is not counted, and may be what limits it\n");
    else if (m->is_counted)
        text_format(out, " and %.3g %cFLOP a call\n",
                    measurement_operations(m) / (measurement_operations(m) < GIGA ? 1e6 : GIGA),
                    measurement_operations(m) < GIGA ? 'M' : 'G');
    else
        text_put(out, " a call; its operations would take too long to count\n");
    text_put(out, "  target        time  spread     GB/s  GFLOP/s  share of the ceiling\n");
}

static void put_share(text *out, const measurement *m) {
    const bool computes = measurement_computes(m);
    text_format(out, "%5.0f%% of ", 100 * share_of(m));
    put_rate(out, 0,
             computes ? measurement_operations(m) / arithmetic_seconds(m) : m->byte_ceiling);
    text_put(out, computes ? " GFLOP/s" : " GB/s");
}

void report_row(text *out, const measurement *m, const measurement *before) {
    if (!before || before->kernel != m->kernel || strcmp(before->arguments, m->arguments) != 0)
        put_heading(out, m);
    text_format(out, "  %-8s", targets[m->target].name);
    if (m->problem) {
        text_format(out, "failed: %s\n", m->problem);
        return;
    }
    text_format(out, "%10s %6.1f%%", timer_text(out->owner, m->seconds), 100 * m->spread);
    put_rate(out, 9, m->work.bytes / m->seconds);
    if (measurement_operations(m) > 0)
        put_rate(out, 9, measurement_operations(m) / m->seconds);
    else
        text_format(out, "%9s", "-");
    put_share(out, m);
    text_put(out, m->is_tuned ? "  (tuned)\n" : "\n");
}

/* ---- JSON ---- */

static void put_string(text *out, const char *name, const char *value) {
    text_format(out, ",\n     \"%s\": ", name);
    quote_json(out, value);
}

static void put_number(text *out, const char *name, double value, bool is_known) {
    text_format(out, ",\n     \"%s\": ", name);
    if (is_known && isfinite(value))
        text_format(out, "%.6g", value);
    else
        text_put(out, "null");
}

static void put_figures(text *out, const measurement *m) {
    text_format(out, ",\n     \"tuned\": %s", m->is_tuned ? "true" : "false");
    put_number(out, "seconds", m->seconds, true);
    put_number(out, "least_seconds", m->least_seconds, true);
    put_number(out, "spread", m->spread, true);
    put_number(out, "samples", m->samples, true);
    text_format(out, ",\n     \"bytes\": %.0f", m->work.bytes);
    put_number(out, "flop", measurement_operations(m), m->is_counted);
    put_number(out, "gb_per_s", m->work.bytes / m->seconds / GIGA, true);
    put_number(out, "gflop_per_s", measurement_operations(m) / m->seconds / GIGA, m->is_counted);
    put_number(out, "ceiling_gb_per_s", m->byte_ceiling / GIGA, m->byte_ceiling > 0);
    put_number(out, "ceiling_gflop_per_s", measurement_operations(m) / arithmetic_seconds(m) / GIGA,
               true);
    put_number(out, "share", share_of(m), true);
    put_string(out, "bound", measurement_computes(m) ? "arithmetic" : "memory");
}

void report_json(text *out, const report *all) {
    text_put(out, "{\n  \"version\": 1,\n  \"file\": ");
    quote_json(out, all->path);
    text_put(out, ",\n  \"results\": [");
    for (uint32_t i = 0; i < all->count; i++) {
        const measurement *m = &all->rows[i];
        text_format(out, "%s\n    {\"kernel\": \"%s\"", i ? "," : "", m->kernel);
        put_string(out, "target", targets[m->target].name);
        put_string(out, "device", m->device);
        put_string(out, "arguments", m->arguments);
        if (m->problem)
            put_string(out, "error", m->problem);
        else
            put_figures(out, m);
        text_put(out, "}");
    }
    text_put(out, "\n  ]\n}\n");
}
