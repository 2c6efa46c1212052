/* A grid's rules, between wf_grid_options and a tuple with an item for each row of one table.
 *
 * Pickles store the tuple, so a new rule goes at the end of the table. A tuple that ends early
 * leaves the later rules at their defaults. */
#include "binding.h"

typedef enum rule_type {
    WHOLE,  /* an int or an enum */
    AMOUNT, /* a double */
    FLAG,   /* a bool */
} rule_type;

typedef struct rule {
    const char *name; /* its keyword, and its member of wf_grid_options */
    size_t offset;
    rule_type type;
    const char *words; /* of an enum, or NULL */
} rule;

#define MEMBER(name) #name, offsetof(wf_grid_options, name)

/* clang-format off */
static const rule rules[] = {
    {MEMBER(moves), WHOLE, NULL},
    {MEMBER(corners), WHOLE, WF_CORNERS_WORDS},
    {MEMBER(diagonal), AMOUNT, NULL},
    {MEMBER(step), WHOLE, WF_STEP_WORDS},
    {MEMBER(cell_height), AMOUNT, NULL},
    {MEMBER(cell_width), AMOUNT, NULL},
    {MEMBER(allow_zero), FLAG, NULL},
    {MEMBER(cpu), WHOLE, WF_CPU_WORDS},
    {MEMBER(wrap), WHOLE, WF_WRAP_WORDS},
};
/* clang-format on */

static bool read_rule(PyObject *value, const rule *row, wf_grid_options *options) {
    void *member = (char *)options + row->offset;
    if (row->type == WHOLE) {
        return PyArg_Parse(value, "i", member);
    }
    if (row->type == AMOUNT) {
        *(double *)member = PyFloat_AsDouble(value);
        return !PyErr_Occurred();
    }
    int truth = PyObject_IsTrue(value);
    *(bool *)member = truth > 0;
    return truth >= 0;
}

int to_grid_options(PyObject *tuple, wf_grid_options *options) {
    *options = wf_grid_defaults();
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0) {
        return false;
    }
    if ((size_t)count > COUNT(rules)) {
        PyErr_SetString(PyExc_ValueError,
                        "this grid has rules of a later release than Wayfield " WF_VERSION);
        return false;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!read_rule(PyTuple_GetItem(tuple, i), &rules[i], options)) {
            return false;
        }
    }
    return true;
}

static PyObject *copy_rule(const void *options, size_t index) {
    const void *member = (const char *)options + rules[index].offset;
    switch (rules[index].type) {
    case WHOLE:
        return PyLong_FromLong(*(const int *)member);
    case AMOUNT:
        return PyFloat_FromDouble(*(const double *)member);
    default:
        return PyLong_FromLong(*(const bool *)member);
    }
}

PyObject *copy_rules(const wf_grid_options *options) {
    return copy_list(COUNT(rules), copy_rule, options);
}

static PyObject *describe_rule(const void *defaults, size_t index) {
    return Py_BuildValue("szN", rules[index].name, rules[index].words, copy_rule(defaults, index));
}

PyObject *list_rules(void) {
    wf_grid_options defaults = wf_grid_defaults();
    return copy_list(COUNT(rules), describe_rule, &defaults);
}
