#include "json/check.h"

#include "json/utf8.h"

#include <ctype.h>

static bool fault(json_checker *text, const char *message) {
    if (json_is_cut_short(text))
        message = text->at < text->end
                      ? "a /* comment is never closed"
                      : "the text ends too soon; is a closing quote, ] or } missing?";
    text->fault = message;
    return false;
}

static int peek(const json_checker *text) {
    return text->at < text->end ? (unsigned char)*text->at : 0;
}

static bool take(json_checker *text, int letter) {
    bool found = peek(text) == letter;
    if (found)
        text->at++;
    return found;
}

static bool starts_with(const json_checker *text, const char *word) {
    return (size_t)(text->end - text->at) >= strlen(word) &&
           memcmp(text->at, word, strlen(word)) == 0;
}

/* Just past the comment that starts here, or NULL if it does not end within the text. */
static char *end_of_comment(const json_checker *text) {
    bool block = starts_with(text, "/*");
    for (char *at = text->at + (block ? 3 : 1); at < text->end; at++)
        if (block ? *at == '/' && at[-1] == '*' : is_line_end(*at))
            return at + block;
    return block || text->more_to_come ? NULL : text->end;
}

bool json_is_cut_short(const json_checker *text) {
    bool comment =
        starts_with(text, "/*") || (text->more_to_come && (peek(text) == '/' || peek(text) == '#'));
    return text->at == text->end || (comment && !end_of_comment(text));
}

void json_skip_space(json_checker *text, bool starts_line) {
    for (;;) {
        for (; json_is_space((char)peek(text)); text->at++)
            starts_line |= is_line_end(*text->at);
        bool comment = (starts_line && peek(text) == '#') || starts_with(text, "//") ||
                       starts_with(text, "/*");
        char *end = comment ? end_of_comment(text) : NULL;
        if (!end)
            return;
        if (text->keeps_comments)
            text->at = end;
        for (char *at = text->at; at < end; at++)
            *at = is_line_end(*at) ? *at : ' ';
    }
}

INLINE void skip_space(json_checker *text) {
    take(text, ' ');
    if (peek(text) <= ' ' || peek(text) == '/')
        json_skip_space(text, false);
}

/* Fails with a message for a well-known slip, or else with the general one. */
static bool unexpected(json_checker *text, const char *message) {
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

static bool check_escape(json_checker *text) {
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

static bool check_utf8(json_checker *text) {
    size_t length = utf8_length((span){text->at, (size_t)(text->end - text->at)});
    text->at += length;
    return length > 0 || fault(text, "this is not valid UTF-8; save the file as UTF-8");
}

static void skip_plain_letters(json_checker *text) {
    char *at = text->at;
    while (at < text->end && (signed char)*at > '"' && *at != '\\')
        at++;
    text->at = at;
}

static bool check_string(json_checker *text) {
    for (text->at++; skip_plain_letters(text), !take(text, '"');) {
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

INLINE bool check_digits(json_checker *text) {
    char *first = text->at, *at = first;
    while (at < text->end && is_digit(*at))
        at++;
    text->at = at;
    return at > first || unexpected(text, "expected a digit");
}

static bool check_number(json_checker *text) {
    take(text, '-');
    if (!take(text, '0') && !check_digits(text))
        return false;
    if (is_digit(peek(text)))
        return fault(text, "a number cannot start with 0; drop it, or put the number in quotes");
    if (take(text, '.') && !check_digits(text))
        return false;
    if (!take(text, 'e') && !take(text, 'E'))
        return true;
    if (!take(text, '+'))
        take(text, '-');
    return check_digits(text);
}

static bool check_word(json_checker *text) {
    static const char *const WORDS[] = {"true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (starts_with(text, WORDS[i])) {
            text->at += strlen(WORDS[i]);
            return true;
        }
    return unexpected(text, "expected a JSON value; text needs double quotes");
}

/* Returns what follows a whole number and a mark after it, or NULL if there is no such thing. */
INLINE char *past_whole_number(char *at, const char *end, char mark) {
    const char *first = at;
    while (at < end && is_digit(*at))
        at++;
    bool is_whole = at > first && (*first != '0' || at == first + 1);
    return is_whole && at < end && *at == mark ? at + 1 : NULL;
}

/* Most of a golden file is points such as [12,34], which this passes over more quickly. */
INLINE bool take_plain_point(json_checker *text) {
    char *at = peek(text) == '[' ? past_whole_number(text->at + 1, text->end, ',') : NULL;
    at = at ? past_whole_number(at, text->end, ']') : NULL;
    if (at)
        text->at = at;
    return at != NULL;
}

static bool check_value(json_checker *text, int depth);

static bool check_member(json_checker *text, int depth) {
    json_member member = {{text->at}};
    if (peek(text) != '"')
        return unexpected(text, "expected a key in double quotes");
    if (!check_string(text))
        return false;
    member.key.length = (size_t)(text->at - member.key.text);
    skip_space(text);
    if (!take(text, ':'))
        return unexpected(text, "expected ':' after the key");
    skip_space(text);
    member.value.text = text->at;
    if (!check_value(text, depth))
        return false;
    member.value.length = (size_t)(text->at - member.value.text);
    if (depth == 1 && text->members)
        text->members->failed |= !LIST_PUSH(*text->members, member);
    return true;
}

static bool check_items(json_checker *text, int closer, int depth) {
    if (depth > JSON_MAX_DEPTH + text->spare_depth)
        return fault(text, "nested past the limit of 64 levels deep");
    text->at++;
    skip_space(text);
    while (!take(text, closer)) {
        bool ok = closer == '}' ? check_member(text, depth)
                                : (depth < JSON_MAX_DEPTH && take_plain_point(text)) ||
                                      check_value(text, depth);
        if (!ok)
            return false;
        skip_space(text);
        char *comma = text->at;
        if (peek(text) != closer && !take(text, ','))
            return unexpected(text, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        skip_space(text);
        if (peek(text) == closer && *comma == ',')
            *comma = ' ';
    }
    return true;
}

static bool check_value(json_checker *text, int depth) {
    int first = peek(text);
    if (first == '{' || first == '[')
        return check_items(text, first == '{' ? '}' : ']', depth + 1);
    if (first == '"')
        return check_string(text);
    return first == '-' || is_digit(first) ? check_number(text) : check_word(text);
}

bool json_check(json_checker *text) {
    text->fault = NULL;
    if (text->members)
        text->members->count = 0;
    return check_value(text, 0);
}
