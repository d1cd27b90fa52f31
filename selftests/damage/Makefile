# SPDX-License-Identifier: MIT
PROGS := images
SOURCES := exercise.c
IMAGES := plain lz4 dense
plain_FROM := ../core/tree
plain_OPTIONS := --compress none --block-size 256 --profile $(HERE)/hot.trace
lz4_FROM := ../core/tree
lz4_OPTIONS := --compress lz4 --block-size 256 --profile $(HERE)/hot.trace
dense_FROM := ../core/tree
dense_OPTIONS := --compress dense --block-size 256 --profile $(HERE)/hot.trace
