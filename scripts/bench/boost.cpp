/* Boost.Graph's A* on its fastest graph type, built beforehand, with the baseline's estimate. */
#include "harness.h"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <vector>

namespace {

struct Step {
    int cost;
};
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Step,
                                                 boost::no_property, uint32_t, uint32_t>;

struct Arrived {};

class StopAt : public boost::default_astar_visitor {
    uint32_t goal;

  public:
    explicit StopAt(uint32_t cell) : goal(cell) {
    }
    void examine_vertex(uint32_t cell, const Graph &) const {
        if (cell == goal)
            throw Arrived();
    }
};

Graph graph;
std::vector<int> costs, ranks;
std::vector<uint32_t> parents;
std::vector<boost::default_color_type> colors;

void prepare() {
    std::vector<std::pair<uint32_t, uint32_t>> edges;
    std::vector<Step> steps;
    for (int cell = 0; cell < static_cast<int>(cell_count); cell++)
        for (int i = 0; i < 9; i++) {
            int dx = i % 3 - 1, dy = i / 3 - 1, next = cell + dy * stride + dx;
            if (next == cell || !can_step(cell, dx, dy))
                continue;
            edges.emplace_back(cell, next);
            steps.push_back({(dx && dy ? DIAGONAL : STRAIGHT) + penalty[next]});
        }
    graph = Graph(boost::edges_are_sorted, edges.begin(), edges.end(), steps.begin(), cell_count);
    costs.resize(cell_count);
    ranks.resize(cell_count);
    parents.resize(cell_count);
    colors.resize(cell_count);
}

long solve(int start, int goal) {
    auto to_goal = [goal](int cell) {
        return estimate(cell % stride - goal % stride, cell / stride - goal / stride);
    };
    try {
        boost::astar_search(graph, start, to_goal,
                            boost::weight_map(get(&Step::cost, graph))
                                .distance_map(costs.data())
                                .rank_map(ranks.data())
                                .predecessor_map(parents.data())
                                .color_map(colors.data())
                                .visitor(StopAt(goal)));
    } catch (const Arrived &) {
        return costs[goal];
    }
    return 0;
}

} // namespace

int main(int argc, char **argv) {
    return run_solver(argc, argv, prepare, solve);
}
