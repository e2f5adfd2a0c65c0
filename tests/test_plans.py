"""Networks compute in memory that they use again and again, which must never show in a result."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import screen
from screen.input.turns import Turn
from tests.support.speech import SENTENCES, monologue, script


def pushed(analyzer, seed):
    stream = analyzer.stream()
    return [getattr(stream, method)(*arguments) for method, arguments in script(60, seed)]


def test_threads_that_interrupt_each_other_get_what_one_gets(analyzer):
    seeds = range(len(SENTENCES))
    alone, usual = [pushed(analyzer, seed) for seed in seeds], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(pushed, [analyzer] * len(seeds), seeds)) == alone
    finally:
        sys.setswitchinterval(usual)


def test_a_batch_that_outgrows_the_shared_memory_gives_the_same(analyzer):
    messages = [next(Turn(monologue(250, seed)).hypotheses()) for seed in range(12)]
    _, together = analyzer.advance([analyzer.initial] * len(messages), messages)
    for message, answer in zip(messages, together, strict=True):
        _, (alone,) = analyzer.advance([analyzer.initial], [message])
        assert (answer.corrections.errors, answer.frames) == (alone.corrections.errors, alone.frames)


def test_a_result_outlasts_the_next_call(analyzer):
    topics = screen.Filter()
    trace, utterance = next(topics.traces([["book", "a", "flight"]])), analyzer.analyze(SENTENCES[0])
    before = trace.tolist(), utterance.activations(0)
    topics.classify("my bank balance")
    analyzer.analyze(SENTENCES[1])
    assert (trace.tolist(), utterance.activations(0)) == before


def test_plans_are_freed_without_the_collector_which_the_commands_seldom_run(analyzer):
    gc.collect()
    gc.disable()
    try:
        list(analyzer.pipe(SENTENCES * 3))
        assert gc.collect() == 0
    finally:
        gc.enable()
