"""A checker of counting proofs that knows only the public interface."""


def accepts(problem, weights, modulus):
    bounds = {item: problem.primary.get(item, (0, 1)) for item in weights}
    sums = [sum(weights.get(i, 0) for i in option.items) for option in problem.options.values()]
    total = sum(min(w * bounds[i][0], w * bounds[i][1]) for i, w in weights.items())
    if any(weights.get(item) for option in problem.options.values() for item in option.colors):
        return False
    if modulus:
        is_exact = all(least == most for least, most in bounds.values())
        return is_exact and not any(s % modulus for s in sums) and total % modulus != 0
    return max(sums, default=0) <= 0 < total
