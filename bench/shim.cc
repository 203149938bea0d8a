#include "bench/shim.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

struct bench_state {
    benchmark::State &state;
};

namespace
{

std::map<std::pair<std::string, std::string>, double> medians;

class Collector : public benchmark::BenchmarkReporter
{
    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            if (run.repetitions > 1 && run.aggregate_name != "median")
                continue;
            const std::string &name = run.run_name.function_name;
            medians[{name, "ns"}] = run.GetAdjustedRealTime();
            for (const auto &counter : run.counters)
                medians[{name, counter.first}] = counter.second.value;
        }
    }
};

} // namespace

void bench_add(const char *name, bench_case *run, const void *argument, double seconds,
               int repetitions)
{
    auto repeat = [run, argument](benchmark::State &state) {
        bench_state wrapped{state};
        run(&wrapped, argument);
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    auto *added = benchmark::RegisterBenchmark(name, repeat);
    added->Unit(benchmark::kNanosecond)->UseRealTime()->Repetitions(repetitions);
    if (seconds > 0)
        added->MinTime(seconds);
    else
        added->Iterations(1);
}

uint64_t bench_start(bench_state *state)
{
    state->state.KeepRunningBatch(state->state.max_iterations);
    return static_cast<uint64_t>(state->state.max_iterations);
}

void bench_stop(bench_state *state)
{
    state->state.KeepRunningBatch(state->state.max_iterations);
}

void bench_note(bench_state *state, const char *figure, double value)
{
    state->state.counters[figure] = value;
}

void bench_run(void)
{
    char program[] = "laneway";
    char shuffle[] = "--benchmark_enable_random_interleaving=true";
    char *argv[] = {program, shuffle, nullptr};
    int argc = 2;
    benchmark::Initialize(&argc, argv);
    medians.clear();
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();
}

double bench_median(const char *name, const char *figure)
{
    auto found = medians.find({name, figure});
    return found == medians.end() ? NAN : found->second;
}
