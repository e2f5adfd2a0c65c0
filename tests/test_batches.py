"""How words are batched, and which thread runs them, must never show in a result."""

import gc
import os
import subprocess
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


def test_streams_of_any_lengths_give_together_what_they_give_alone(analyzer):
    messages = [next(Turn(monologue(1 + 21 * seed, seed)).hypotheses()) for seed in range(12)]
    _, together = analyzer.pipeline.advance([analyzer.pipeline.initial] * len(messages), messages)
    for message, answer in zip(messages, together, strict=True):
        _, (alone,) = analyzer.pipeline.advance([analyzer.pipeline.initial], [message])
        assert (answer.corrections.errors, answer.frames) == (alone.corrections.errors, alone.frames)


def test_a_result_outlasts_the_next_call(analyzer):
    topics = screen.Filter()
    trace, utterance = next(topics.traces([["book", "a", "flight"]])), analyzer.analyze(SENTENCES[0])
    before = trace.tolist(), utterance.activations(0)
    topics.classify("my bank balance")
    analyzer.analyze(SENTENCES[1])
    assert (trace.tolist(), utterance.activations(0)) == before


def test_batches_are_freed_without_the_collector_which_the_commands_seldom_run(analyzer):
    gc.collect()
    gc.disable()
    try:
        list(analyzer.pipe(SENTENCES * 3))
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_cleaning_without_frames_gives_the_same_text(analyzer):
    texts = [*SENTENCES, "Hello, um, we left.", "We came, uh, we saw", "", " um "]
    for seed, length in enumerate((20, 255, 256, 257, 700)):
        texts += [" ".join(monologue(length, seed)), " ".join(monologue(length, seed)).replace(",", "")]
    assert list(map(analyzer.clean, texts)) == [utterance.clean for utterance in analyzer.pipe(texts)]


def test_the_runtime_leaves_no_trace_for_its_makers(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    program = "import screen; print(screen.clean('um, hi'))"
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment | {"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("hi\n", "", [])
