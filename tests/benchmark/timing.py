import gc
import time

# A shorter sample is mostly the clock's noise.
LEAST_SECONDS = 0.05


def best_times(jobs, rounds=5):
    """CPU seconds for one run of each job. Jobs take turns, so a busy spell slows them alike."""
    # Otherwise the collector walks the peers' modules and the inputs, on the job's time.
    gc.collect()
    gc.freeze()
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start, runs = time.process_time(), 0
            while (spent := time.process_time() - start) < LEAST_SECONDS or not runs:
                job()
                runs += 1
            best[name] = min(best[name], spent / runs)
    return best


def once(job):
    start = time.process_time()
    job()
    return time.process_time() - start
