/* A graph from GraphML, as osmnx, networkx, igraph, Gephi and yEd write it. */
#include "io/read/streets/graphml/document.h"

#include "io/text/xml.h"

bool wf_is_graphml(const wf_loading *loading) {
    return wf_xml_root_is(&loading->source, "graphml");
}

static wf_status read_graph(wf_loading *loading, wf_graphml *document, wf_graph_builder *builder) {
    WF_TRY(wf_parse_graphml(&loading->source, document, loading->error));
    if (!document->edges.rows.count) {
        return wf_fail(loading->error, WF_INVALID, "the GraphML holds no edges");
    }
    WF_TRY(wf_read_graphml_nodes(loading, document, builder));
    WF_TRY(wf_read_graphml_edges(loading, document, builder));
    if (!loading->dataset->ids.texts.count) {
        loading->dataset->ids = document->nodes.ids;
        document->nodes.ids = (wf_ids){0};
    }
    return WF_OK;
}

wf_status wf_read_graphml(wf_loading *loading) {
    wf_graphml document = {0};
    wf_graph_builder builder = {0};
    wf_status status = read_graph(loading, &document, &builder);
    wf_graphml_free(&document);
    return wf_finish_graph(loading, &builder, status);
}
