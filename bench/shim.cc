#include "bench/shim.h"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <iterator>
#include <vector>

struct bench_state {
    benchmark::State &state;
};

namespace
{

bench_sample sample_of(const benchmark::BenchmarkReporter::Run &run)
{
    bench_sample sample{};
    std::snprintf(sample.name, sizeof sample.name, "%s", run.run_name.function_name.c_str());
    sample.iterations = static_cast<uint64_t>(run.iterations);
    sample.ns = run.GetAdjustedRealTime();
    sample.cpu_ns = run.GetAdjustedCPUTime();
    auto *note = std::begin(sample.notes);
    for (const auto &[figure, counter] : run.counters) {
        if (figure == "ns") {
            sample.cpu_ns *= counter.value / sample.ns;
            sample.ns = counter.value;
        } else if (figure != "cpu_ns" && note != std::end(sample.notes)) {
            std::snprintf(note->figure, sizeof note->figure, "%s", figure.c_str());
            note++->value = counter.value;
        }
    }
    if (auto own = run.counters.find("cpu_ns"); own != run.counters.end())
        sample.cpu_ns = own->second.value;
    return sample;
}

class Collector : public benchmark::BenchmarkReporter
{
  public:
    Collector(bench_samples *to, bool *all_kept) : samples(to), whole(all_kept)
    {
    }

  private:
    bench_samples *samples;
    bool *whole;

    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            bench_sample sample = sample_of(run);
            if (run.run_type == Run::RT_Iteration && !samples_add(samples, &sample))
                *whole = false;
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
    added->Unit(benchmark::kNanosecond)->MeasureProcessCPUTime()->Repetitions(repetitions);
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

bool bench_run(bench_samples *samples)
{
    char program[] = "laneway";
    char shuffle[] = "--benchmark_enable_random_interleaving=true";
    char *argv[] = {program, shuffle, nullptr};
    int argc = 2;
    benchmark::Initialize(&argc, argv);
    bool whole = true;
    Collector collector(samples, &whole);
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();
    return whole;
}

bench_machine bench_this_machine(void)
{
    const auto &processor = benchmark::CPUInfo::Get();
    bench_machine machine{};
    machine.host = benchmark::SystemInfo::Get().name.c_str();
    machine.megahertz = processor.cycles_per_second / 1e6;
    machine.scales_frequency = processor.scaling == benchmark::CPUInfo::ENABLED;
    for (const auto &cache : processor.caches)
        if (machine.cache_count < std::size(machine.caches))
            machine.caches[machine.cache_count++] = {cache.type.c_str(), cache.level, cache.size,
                                                     cache.num_sharing};
    return machine;
}
