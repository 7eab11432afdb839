# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Kernels as Numba's users write them, with their launches. Each writes its first argument."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import cuda, float32
from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_uniform_float32

Array = Any
TILE = 16


def saxpy(out: Array, x: Array, y: Array) -> None:
    for i in range(cuda.grid(1), out.size, cuda.gridsize(1)):
        out[i] = float32(3) * x[i] + y[i]


def matmul(out: Array, a: Array, b: Array) -> None:
    column, row = cuda.grid(2)
    total = float32(0)
    for k in range(a.shape[1]):
        total += a[row, k] * b[k, column]
    out[row, column] = total


def matmul_tiled(out: Array, a: Array, b: Array) -> None:
    left, right = cuda.shared.array((TILE, TILE), float32), cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, float32(0)
    for start in range(0, a.shape[1], TILE):
        left[y, x], right[y, x] = a[row, start + x], b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        cuda.syncthreads()
    out[row, column] = total


def stencil(out: Array, a: Array) -> None:
    x, y = cuda.grid(2)
    if 0 < y < a.shape[0] - 1 and 0 < x < a.shape[1] - 1:
        out[y, x] = float32(0.25) * (a[y - 1, x] + a[y + 1, x] + a[y, x - 1] + a[y, x + 1])


def block_sums(out: Array, x: Array) -> None:
    partial, thread, total = cuda.shared.array(256, float32), cuda.threadIdx.x, float32(0)
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        total += x[i]
    partial[thread] = total
    step = cuda.blockDim.x // 2
    while step > 0:
        cuda.syncthreads()
        if thread < step:
            partial[thread] += partial[thread + step]
        step //= 2
    if thread == 0:
        out[cuda.blockIdx.x] = partial[0]


def histogram(out: Array, x: Array) -> None:
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        cuda.atomic.add(out, int(x[i] * float32(out.size - 1)), 1)


def softmax(out: Array, x: Array) -> None:
    row, lane, total = cuda.grid(1) // 32, cuda.laneid, float32(0)
    for i in range(lane, x.shape[1], 32):
        total += math.exp(x[row, i])
    for distance in (16, 8, 4, 2, 1):
        total += cuda.shfl_xor_sync(0xFFFFFFFF, total, distance)
    for i in range(lane, x.shape[1], 32):
        out[row, i] = math.exp(x[row, i]) / total


def potential(out: Array, points: Array) -> None:
    i, total = cuda.grid(1), float32(0)
    for j in range(points.shape[0]):
        squared = float32(0.01)
        for axis in range(3):
            squared += (points[i, axis] - points[j, axis]) ** 2
        total += float32(1) / math.sqrt(squared)
    out[i] = total


def mandelbrot(out: Array) -> None:
    x, y = cuda.grid(2)
    c, z, rounds = complex(3 * x / out.shape[1] - 2, 2 * y / out.shape[0] - 1), 0j, 0
    while rounds < 24 and z.real * z.real + z.imag * z.imag < 4:
        z, rounds = z * z + c, rounds + 1
    out[y, x] = rounds


def black_scholes(out: Array, prices: Array, years: Array) -> None:
    i = cuda.grid(1)
    price, time = 50 + 100.0 * prices[i], 0.1 + years[i]
    spread = 0.3 * math.sqrt(time)
    d = (math.log(price / 100) + 0.065 * time) / spread
    out[i] = price * math.erfc(-d / 2**0.5) / 2 - 50 * math.exp(-0.02 * time) * math.erfc((spread - d) / 2**0.5)


def monte_carlo(out: Array, states: Array) -> None:
    i, inside = cuda.grid(1), 0
    for _ in range(200):
        x, y = xoroshiro128p_uniform_float32(states, i), xoroshiro128p_uniform_float32(states, i)
        if x * x + y * y <= 1:
            inside += 1
    out[i] = inside


def median_filter(out: Array, a: Array) -> None:
    x, y = cuda.grid(2)
    if y + 2 < a.shape[0] and x + 2 < a.shape[1]:
        window = cuda.local.array(9, float32)
        for i in range(9):
            window[i] = a[y + i // 3, x + i % 3]
        for i in range(5):
            for j in range(i + 1, 9):
                window[i], window[j] = min(window[i], window[j]), max(window[i], window[j])
        out[y, x] = window[4]


@dataclass(frozen=True)
class Case:
    kernel: Callable[..., None]
    grid: tuple[int, ...]
    block: tuple[int, ...]
    output: tuple[int, ...]
    # The shapes of random arrays, or a function that makes an argument.
    inputs: tuple[Any, ...]

    def arguments(self) -> list[Array]:
        numbers = np.random.default_rng(1)
        made = [each() if callable(each) else cuda.to_device(numbers.random(each, np.float32)) for each in self.inputs]
        return [cuda.to_device(np.zeros(self.output, np.float32)), *made]


LONG, MATRIX, IMAGE, SQUARE = (1 << 26,), (2048, 2048), (8192, 8192), (TILE, TILE)
CASES = (
    Case(saxpy, (2048,), (256,), LONG, (LONG, LONG)),
    Case(matmul, (128, 128), SQUARE, MATRIX, (MATRIX, MATRIX)),
    Case(matmul_tiled, (128, 128), SQUARE, MATRIX, (MATRIX, MATRIX)),
    Case(stencil, (512, 512), SQUARE, IMAGE, (IMAGE,)),
    Case(block_sums, (2048,), (256,), (2048,), ((1 << 28,),)),
    Case(histogram, (2048,), (256,), (65536,), (LONG,)),
    Case(softmax, (1024,), (256,), IMAGE, (IMAGE,)),
    Case(potential, (256,), (128,), (32768,), ((32768, 3),)),
    Case(mandelbrot, (512, 512), SQUARE, IMAGE, ()),
    Case(black_scholes, (1 << 18,), (256,), LONG, (LONG, LONG)),
    Case(monte_carlo, (1024,), (256,), (1 << 18,), (lambda: create_xoroshiro128p_states(1 << 18, seed=1),)),
    Case(median_filter, (512, 512), SQUARE, IMAGE, (IMAGE,)),
)
