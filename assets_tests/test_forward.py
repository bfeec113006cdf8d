import numpy as np

from deception_assets.numerics.forward import forward


def test_a_row_s_output_is_the_formula_s_and_the_same_in_any_company():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(3000, 70)).astype(np.float32)
    layers = [(rng.normal(0, 0.2, (m, n)), rng.normal(size=n)) for m, n in ((70, 64), (64, 5))]
    (w1, b1), (w2, b2) = layers
    found = forward(inputs, layers)
    np.testing.assert_allclose(found, np.maximum(inputs @ w1 + b1, 0) @ w2 + b2, atol=1e-4)
    some = rng.permutation(3000)[:777]
    np.testing.assert_array_equal(forward(inputs[some], layers), found[some])
