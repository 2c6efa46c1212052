/* XML through Expat, for the formats that are written in it.
 *
 * A document with a DOCTYPE is refused, so no entity can be declared, expanded or fetched. Names of
 * elements come without any prefix of a namespace, and all texts are UTF-8. */
#ifndef WF_IO_TEXT_XML_H
#define WF_IO_TEXT_XML_H

#include "io/text/source.h"

/* Any function may be NULL. One that fails explains why in the error that wf_parse_xml was given,
 * which ends the parsing and puts the line's number in front. Texts last only during the call. */
typedef struct wf_xml_handler {
    void *context;

    /* `attributes` has names and values in turn, and then NULL. The root's depth is 0. */
    wf_status (*start)(void *context, const char *name, const char **attributes, size_t depth);
    wf_status (*end)(void *context, const char *name, size_t depth);

    /* An element's text may come in any number of pieces, which do not end in a zero. */
    wf_status (*text)(void *context, const char *text, size_t length);
} wf_xml_handler;

/* Whether the source is XML whose root element has this name. It works without Expat too, so that
 * the reader can say what is lacking. */
bool wf_xml_root_is(const wf_source *source, const char *root);

/* Parses a whole source, and leaves its bytes as they are. WF_UNSUPPORTED without Expat. */
wf_status wf_parse_xml(const wf_source *source, const wf_xml_handler *handler, wf_error *error);

/* The value of an attribute, or NULL. */
const char *wf_xml_attribute(const char **attributes, const char *name);

#endif
