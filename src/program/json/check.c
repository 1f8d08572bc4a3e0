#include "json/check.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    char *at, *end;
    const char *fault;
} checker;

static bool fault(checker *text, const char *message) {
    text->fault = text->at < text->end
                      ? message
                      : "the text ends too soon; is a closing quote, ] or } missing?";
    return false;
}

static int peek(const checker *text) {
    return text->at < text->end ? (unsigned char)*text->at : 0;
}

static bool take(checker *text, int letter) {
    bool found = peek(text) == letter;
    text->at += found;
    return found;
}

static bool starts_with(const checker *text, const char *word) {
    return (size_t)(text->end - text->at) >= strlen(word) &&
           memcmp(text->at, word, strlen(word)) == 0;
}

static void skip_space(checker *text) {
    while (json_is_space((char)peek(text)))
        text->at++;
}

/* Fails with a message for a well-known slip, or else with the general one. */
static bool unexpected(checker *text, const char *message) {
    static const char QUOTES[] = "JSON takes only straight double quotes (\") around text";
    static const char WORDS[] = "JSON spells these true, false and null, in lower case";
    static const char FINITE[] = "JSON has no NaN or Infinity; write a number or null";
    static const char *const SLIPS[][2] = {
        {"'", QUOTES},
        {"\xe2\x80\x9c", QUOTES},
        {"\xe2\x80\x9d", QUOTES},
        {"\xe2\x80\x98", QUOTES},
        {"True", WORDS},
        {"False", WORDS},
        {"None", WORDS},
        {"NaN", FINITE},
        {"Infinity", FINITE},
        {"\xc2\xa0", "this is a no-break space; replace it with an ordinary one"},
        {"```", "this is a Markdown fence; remove it, and the one at the end"},
        {"<<<<<<<", "this is an unresolved merge conflict"}};
    for (size_t i = 0; i < COUNT_OF(SLIPS); i++)
        if (starts_with(text, SLIPS[i][0]))
            return fault(text, SLIPS[i][1]);
    return fault(text, message);
}

static bool check_escape(checker *text) {
    static const char MESSAGE[] = "this is no escape that JSON knows; write a backslash as \\\\";
    if (take(text, 'u')) {
        for (int i = 0; i < 4; i++, text->at++)
            if (!isxdigit(peek(text)))
                return fault(text, "\\u needs four hexadecimal digits; write a backslash as \\\\");
        return true;
    }
    return (peek(text) && strchr("\"\\/bfnrt", peek(text)) && take(text, peek(text))) ||
           fault(text, MESSAGE);
}

static bool check_utf8(checker *text) {
    static const uint32_t LEAST[] = {UINT32_MAX, 0x80, 0x800, 0x10000, UINT32_MAX};
    const unsigned char *bytes = (const unsigned char *)text->at;
    int more = (*bytes >= 0xc0) + (*bytes >= 0xe0) + (*bytes >= 0xf0) + (*bytes >= 0xf8), taken = 0;
    uint32_t code = *bytes & (0x3f >> more);
    while (taken < more && taken + 1 < text->end - text->at && (bytes[taken + 1] & 0xc0) == 0x80)
        code = code << 6 | (bytes[++taken] & 0x3f);
    if (taken < more || code < LEAST[more] || code > 0x10ffff || code >> 11 == 0xd800 >> 11)
        return fault(text, "this is not valid UTF-8; save the file as UTF-8");
    text->at += more + 1;
    return true;
}

static bool check_string(checker *text) {
    for (text->at++; !take(text, '"');) {
        int byte = peek(text);
        if (byte < ' ')
            return fault(
                text,
                "a line break, tab or control character in text; is a closing quote missing?");
        if (byte < 0x80)
            text->at++;
        if (byte == '\\' ? !check_escape(text) : byte >= 0x80 && !check_utf8(text))
            return false;
    }
    return true;
}

static bool check_digits(checker *text) {
    if (!isdigit(peek(text)))
        return unexpected(text, "expected a digit");
    while (isdigit(peek(text)))
        text->at++;
    return true;
}

static bool check_number(checker *text) {
    take(text, '-');
    if (!take(text, '0') && !check_digits(text))
        return false;
    if (isdigit(peek(text)))
        return fault(text, "a number cannot start with 0; drop it, or put the number in quotes");
    if (take(text, '.') && !check_digits(text))
        return false;
    if (!take(text, 'e') && !take(text, 'E'))
        return true;
    if (!take(text, '+'))
        take(text, '-');
    return check_digits(text);
}

static bool check_word(checker *text) {
    static const char *const WORDS[] = {"true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (starts_with(text, WORDS[i])) {
            text->at += strlen(WORDS[i]);
            return true;
        }
    return unexpected(text, "expected a JSON value; text needs double quotes");
}

static bool check_key(checker *text) {
    if (peek(text) != '"')
        return unexpected(text, "expected a key in double quotes");
    if (!check_string(text))
        return false;
    skip_space(text);
    return take(text, ':') || unexpected(text, "expected ':' after the key");
}

static bool check_value(checker *text, int depth);

static bool check_items(checker *text, int closer, int depth) {
    if (depth > JSON_MAX_DEPTH)
        return fault(text, "nested past the limit of 64 levels deep");
    text->at++;
    skip_space(text);
    while (!take(text, closer)) {
        if ((closer == '}' && !check_key(text)) || !check_value(text, depth))
            return false;
        char *comma = text->at;
        if (peek(text) != closer && !take(text, ','))
            return unexpected(text, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        skip_space(text);
        if (peek(text) == closer && *comma == ',')
            *comma = ' ';
    }
    return true;
}

static bool check_value(checker *text, int depth) {
    skip_space(text);
    int first = peek(text);
    bool ok;
    if (first == '{' || first == '[')
        ok = check_items(text, first == '{' ? '}' : ']', depth + 1);
    else if (first == '"')
        ok = check_string(text);
    else
        ok = first == '-' || isdigit(first) ? check_number(text) : check_word(text);
    if (ok)
        skip_space(text);
    return ok;
}

json_fault json_check(char *text, size_t length) {
    checker state = {text, text + length, NULL};
    if (check_value(&state, 0) && state.at < state.end)
        fault(&state, "unexpected text after the value");
    return (json_fault){state.fault, (size_t)(state.at - text)};
}
