#include "base/error.h"
#include "readers/yaml.h"
#include "system/shared_library.h"

#include <stdio.h>
#include <yaml.h>

/* Larger documents take libyaml quadratic time. */
enum { DEEPEST = 64, MOST_EVENTS = 10000 };

// clang-format off
#define YAML_FUNCTIONS(F) \
    F(yaml_parser_initialize) F(yaml_parser_set_input_string) F(yaml_parser_parse) \
    F(yaml_event_delete) F(yaml_parser_delete) F(yaml_parser_load) F(yaml_document_delete)
// clang-format on

typedef struct {
    YAML_FUNCTIONS(FUNCTION_POINTER)
} yaml_library;

static bool load(yaml_library *yaml, bp_error *error) {
#ifdef YAML_LINKED_IN
    (void)error;
    *yaml = (yaml_library){YAML_FUNCTIONS(FUNCTION_ADDRESS)};
    return true;
#else
    static const char *const NAMES[] = {YAML_FUNCTIONS(FUNCTION_NAME) NULL};
    static const shared_library LIBRARY = {
        "yaml-0", 2, 2, NULL,
        "YAML needs libyaml, which cannot be loaded; install it (on Debian, libyaml-0-2)"};
    library_path path;
    return load_shared_library(LIBRARY, NAMES, yaml, &path, error);
#endif
}

bool yaml_is_available(bp_error *error) {
    yaml_library yaml;
    return load(&yaml, error);
}

static bool fail_parsing(const yaml_parser_t *parser, bp_error *error) {
    if (parser->error == YAML_MEMORY_ERROR)
        return FAIL_MEMORY(error);
    return FAIL(error, "line %zu, column %zu: this is not valid YAML: %s",
                parser->problem_mark.line + 1, parser->problem_mark.column + 1, parser->problem);
}

static bool open_parser(const yaml_library *yaml, yaml_parser_t *parser, span text,
                        bp_error *error) {
    if (!yaml->yaml_parser_initialize(parser))
        return FAIL_MEMORY(error);
    yaml->yaml_parser_set_input_string(parser, (const unsigned char *)text.text, text.length);
    return true;
}

static bool check_limits(const yaml_library *yaml, yaml_parser_t *parser, bp_error *error) {
    for (int count = 0, depth = 0; count < MOST_EVENTS; count++) {
        yaml_event_t event;
        if (!yaml->yaml_parser_parse(parser, &event))
            return fail_parsing(parser, error);
        yaml_event_type_t type = event.type;
        yaml->yaml_event_delete(&event);
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        if (depth > DEEPEST)
            return FAIL(error, "nested past the limit of %d levels deep", DEEPEST);
        if (type == YAML_DOCUMENT_END_EVENT || type == YAML_STREAM_END_EVENT)
            return true;
    }
    return FAIL(error, "past the limit of %d keys and values", MOST_EVENTS);
}

/* Nodes are numbered from 1, and an alias is the node that it names. */
static const yaml_node_t *node_of(const yaml_document_t *document, int number) {
    return document->nodes.start + number - 1;
}

static const char *text_of(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static bool visit_keys(const yaml_document_t *document, yaml_visitor *visit, void *context) {
    const yaml_node_t *root = document->nodes.start;
    if (root == document->nodes.top || root->type != YAML_MAPPING_NODE)
        return true;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *key = text_of(node_of(document, pair->key));
        const yaml_node_t *value = node_of(document, pair->value);
        if (value->type != YAML_SEQUENCE_NODE) {
            if (!visit(context, key, 0, text_of(value)))
                return false;
            continue;
        }
        const yaml_node_item_t *items = value->data.sequence.items.start;
        for (size_t i = 0; items + i < value->data.sequence.items.top; i++)
            if (!visit(context, key, i, text_of(node_of(document, items[i]))))
                return false;
    }
    return true;
}

bool yaml_visit(span text, yaml_visitor *visit, void *context, bp_error *error) {
    yaml_library yaml;
    yaml_parser_t parser;
    if (!load(&yaml, error) || !open_parser(&yaml, &parser, text, error))
        return false;
    bool ok = check_limits(&yaml, &parser, error);
    yaml.yaml_parser_delete(&parser);
    if (!ok || !open_parser(&yaml, &parser, text, error))
        return false;

    yaml_document_t document;
    if (yaml.yaml_parser_load(&parser, &document)) {
        ok = visit_keys(&document, visit, context);
        yaml.yaml_document_delete(&document);
    } else {
        ok = fail_parsing(&parser, error);
    }
    yaml.yaml_parser_delete(&parser);
    return ok;
}
