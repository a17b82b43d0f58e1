/* Writes names so that they stay text. A path may hold any bytes, and readers of XML and JSON
 * refuse a whole file over one that is not UTF-8. */
#include "bench/report.h"

#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* The bytes of the character that starts here, or 0 if none that XML allows does. */
static size_t character_length(const unsigned char *at) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *at < 0x80 ? 1 : *at < 0xc0 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = length > 1 ? *at & 0xffU >> length : *at;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool is_allowed =
        code < 0xd800 || (code >= 0xe000 && code < 0xfffe) || (code >= 0x10000 && code < 0x110000);
    return code >= least[length] && is_allowed ? length : 0;
}

static void put_quoted(text *out, const char *string, const char *special, const char *escape) {
    while (*string) {
        const size_t length = character_length((const unsigned char *)string);
        if (length == 0)
            text_put(out, REPLACEMENT);
        else if ((unsigned char)*string < ' ' || strchr(special, *string))
            text_format(out, escape, *special == '<' && *string < ' ' ? ' ' : *string);
        else
            text_append(out, string, length);
        string += length ? length : 1;
    }
}

void quote_json(text *out, const char *string) {
    text_put(out, "\"");
    put_quoted(out, string, "\"\\", "\\u%04x");
    text_put(out, "\"");
}

/* XML has no way to write most control characters, so those become spaces. */
void quote_xml(text *out, const char *string) {
    put_quoted(out, string, "<>&\"'", "&#%d;");
}
