// Times Boost Graph on a job; see job.h. Takes algorithm=astar or algorithm=dijkstra.
//
// Boost gets its fastest graph type, arrays that last from query to query, and an exit at the goal.
#include "job.h"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                 boost::no_property, uint32_t, uint32_t>;

struct Arrived {};

template <class Base> struct StopAt : Base {
    uint32_t goal;
    explicit StopAt(uint32_t node) : goal(node) {
    }
    void examine_vertex(uint32_t node, const Graph &) const {
        if (node == goal) {
            throw Arrived();
        }
    }
};

struct Searcher {
    Graph graph;
    const double *positions;
    bool guided;
    double scale = INFINITY; // the least cost of a unit of straight line
    std::vector<double> costs, ranks;
    std::vector<uint32_t> parents, route;
    std::vector<boost::default_color_type> colours;

    explicit Searcher(const job &work)
        : positions(static_cast<const double *>(work.positions.items)),
          guided(strcmp(job_word(&work, "algorithm", "astar"), "astar") == 0),
          costs(work.positions.rows), ranks(costs), parents(costs.size()), colours(costs.size()) {
        job_require(!guided || work.positions.columns, "A* needs positions");
        std::vector<std::pair<uint32_t, uint32_t>> ends;
        std::vector<double> weights;
        for (size_t i = 0; i < work.arcs.rows; i++) {
            job_arc arc = static_cast<const job_arc *>(work.arcs.items)[i];
            ends.emplace_back(arc.from, arc.to);
            weights.push_back(arc.cost);
            if (guided && line(arc.from, arc.to) > 0) {
                scale = std::min(scale, arc.cost / line(arc.from, arc.to));
            }
        }
        graph = Graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(),
                      weights.begin(), costs.size());
    }

    double line(uint32_t a, uint32_t b) const {
        double x = positions[2 * a] - positions[2 * b];
        double y = positions[2 * a + 1] - positions[2 * b + 1];
        return std::sqrt(x * x + y * y);
    }

    double find(uint32_t start, uint32_t goal) {
        auto maps = boost::weight_map(get(boost::edge_bundle, graph))
                        .distance_map(costs.data())
                        .predecessor_map(parents.data());
        try {
            if (guided) {
                auto guess = [&](uint32_t node) { return scale * line(node, goal); };
                astar_search(graph, start, guess,
                             maps.rank_map(ranks.data())
                                 .color_map(colours.data())
                                 .visitor(StopAt<boost::default_astar_visitor>(goal)));
            } else {
                dijkstra_shortest_paths_no_color_map(
                    graph, start, maps.visitor(StopAt<boost::default_dijkstra_visitor>(goal)));
            }
        } catch (Arrived) {
            route.assign(1, goal);
            while (route.back() != start) {
                route.push_back(parents[route.back()]);
            }
            return costs[goal];
        }
        return INFINITY;
    }
};

int main(int argc, char **argv) {
    job work = job_read(argc, argv);
    job_result result = job_new_result(&work);
    double began = job_processor_time();
    Searcher searcher(work);
    result.setup = job_processor_time() - began;
    auto play = [](void *context, const job_step *step) {
        return static_cast<Searcher *>(context)->find(step->a, step->b);
    };
    job_play(&work, play, &searcher, &result);
    job_print(&result);
}
