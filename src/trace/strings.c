/* Names as JSON strings, which hold only Unicode. */
#include "trace/text.h"

/* Reads one character, and returns its length; 0 unless it is well formed. */
static size_t decode_utf8(const unsigned char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *at < 0x80 ? 1 : *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    *code = length == 1 ? *at : *at & 0xFFU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3F);
    }
    const bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static bool is_utf8(const unsigned char *at) {
    uint32_t code;
    size_t length = 1;
    while (*at && (length = decode_utf8(at, &code)) > 0)
        at += length;
    return length > 0;
}

static uint32_t decode_windows_1252(unsigned char byte) {
    static const uint16_t from_128[32] = {
        0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
        0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    return byte >= 128 && byte < 160 ? from_128[byte - 128] : byte;
}

/* Controls, and what could end a line or turn the direction of text. */
static bool is_invisible(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x200C && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202F) || (code >= 0x2060 && code <= 0x206F);
}

static void put_escape(ut_text *text, uint32_t code) {
    char escape[] = "\\u0000";
    for (int i = 0; i < 4; i++)
        escape[5 - i] = "0123456789abcdef"[code >> 4 * i & 15];
    ut_put(text, escape);
}

static bool is_plain_ascii(unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void ut_put_string(ut_text *text, const char *string) {
    const unsigned char *at = (const unsigned char *)string;
    while (is_plain_ascii(*at))
        at++;
    ut_put(text, "\"");
    ut_put_bytes(text, string, (size_t)((const char *)at - string));
    const bool unicode = is_utf8(at);
    for (size_t length; *at; at += length) {
        uint32_t code = decode_windows_1252(*at);
        length = unicode ? decode_utf8(at, &code) : 1;
        if (code == '"' || code == '\\')
            ut_put(text, "\\");
        if (is_invisible(code) || (!unicode && code >= 128))
            put_escape(text, code);
        else
            ut_put_bytes(text, (const char *)at, length);
    }
    ut_put(text, "\"");
}
