"""The benchmark's kernels, with their problem sizes on `cpu`, on a card and on the simulator."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MODELS = ("cuf", "acc", "omp", "stdpar")
_SINGLE, _DOUBLE = 1e-5, 1e-9


@dataclass(frozen=True)
class Kernel:
    name: str
    source: Path
    models: tuple[str, ...]
    tolerance: float
    """How far the checksums of its versions may differ, as a fraction."""
    cpu: int
    gpu: int = 0
    simulated: int = 0


def _each_in_a_file(folder: str, models: tuple[str, ...], **sizes: tuple[int, ...]) -> list[Kernel]:
    return [
        Kernel(name, HERE / folder / f"{name}.F90", models, _SINGLE, *size)
        for name, size in sizes.items()
    ]


def _in_file(
    stem: str, model: str, tolerance: float = _DOUBLE, **sizes: tuple[int, ...]
) -> list[Kernel]:
    source = HERE / f"{stem}.F90"
    return [Kernel(name, source, (model,), tolerance, *size) for name, size in sizes.items()]


LOOPS = _each_in_a_file(
    "loops",
    MODELS,
    triad=(1 << 23, 1 << 27, 1 << 19),
    dot=(1 << 23, 1 << 27, 1 << 20),
    stencil_2d=(2050, 8194, 770),
    stencil_3d=(194, 514, 66),
    spmv=(1 << 19, 1 << 23, 1 << 15),
    nbody=(1 << 12, 1 << 17, 1 << 9),
    columns=(1 << 14, 1 << 20, 1 << 11),
    histogram=(1 << 20, 1 << 26, 1 << 19),
    launches=(256, 256, 256),
)
BLOCKS = _each_in_a_file(
    "blocks",
    ("cuf",),
    tiled_product=(768, 4096, 128),
    tiled_transpose=(2048, 8192, 256),
    tree_sum=(1 << 22, 1 << 27, 1 << 16),
)
SEQUENCES = _in_file(
    "wide/sequences",
    "acc",
    chain_of_5=(1 << 21, 1 << 24, 1 << 14),
    conjugate_gradient=(130, 1026, 66),
    runge_kutta=(1 << 18, 1 << 24, 1 << 14),
)
_CHAIN, _CONJUGATE_GRADIENT, _ = SEQUENCES
WIDE = [
    *_in_file(
        "wide/cuda",
        "cuf",
        grid_stride=(1 << 20, 1 << 25, 1 << 16),
        warp_shuffle=(1 << 20, 1 << 25, 1 << 16),
        block_scan=(1 << 20, 1 << 25, 1 << 16),
        marching_stencil=(130, 386, 34),
    ),
    *_in_file(
        "wide/grids",
        "acc",
        tridiagonal_x=(100,),
        tridiagonal_y=(100,),
        tridiagonal_z=(100, 320, 32),
        weno5=(100, 320, 32),
        lbm_d3q19=(42, 130, 34),
        halo_update=(100,),
        halo_kernels=(100,),
    ),
    *_in_file(
        "wide/intrinsics",
        "acc",
        naive_matmul=(320, 2048, 64),
        matmul=(320, 2048, 64),
        transpose=(1000,),
        sum_dim1=(1000,),
        sum_dim2=(1000,),
        maxloc=(1000,),
        max_change=(1000,),
        norm2=(1000,),
        spread=(1000, 5120, 96),
        cshift=(1000, 5120, 96),
    ),
    *_in_file(
        "wide/irregular",
        "acc",
        matvec_rows=(700, 6144, 256),
        array_reduction=(1 << 20, 1 << 25, 1 << 16),
        deposit=(1 << 18,),
        monte_carlo=(1 << 15, 1 << 22, 1 << 12),
    ),
    *_in_file(
        "wide/mathematics",
        "acc",
        log=(1 << 18, 1 << 25, 1 << 14),
        sin=(1 << 18,),
        pow=(1 << 18, 1 << 25, 1 << 14),
        tanh=(1 << 18,),
        literal_powers=(1 << 18,),
        norm2_of_3=(1 << 18,),
        saturation=(1 << 18,),
        complex=(1 << 18, 1 << 24, 1 << 14),
        limiter=(1 << 18,),
    ),
    _CHAIN,
    _CONJUGATE_GRADIENT,
    *_in_file("wide/sequences", "acc", small_maps=(1000,)),
    *_in_file(
        "wide/structures",
        "acc",
        components=(302, 5122, 130),
        assumed_shape=(302, 5122, 130),
        pointers=(302, 5122, 130),
        pointer_kernels=(302,),
    ),
    *_in_file(
        "wide/teams",
        "omp",
        teams_rows=(2000, 1 << 17, 256),
        teams_short_rows=(40000, 1 << 21, 2048),
    ),
]
TWINS = [kernel for kernel in WIDE if kernel.gpu and kernel is not _CONJUGATE_GRADIENT]
"""Those that are one kernel in CUDA C."""
APPLICATIONS = [
    *_in_file(
        "applications/hydrodynamics",
        "acc",
        viscosity=(500,),
        riemann_flux=(400,),
        donor_advection=(500,),
        time_step=(500,),
    ),
    *_in_file(
        "applications/weather", "omp", warm_rain=(2048,), two_stream=(2048,), remap_levels=(4096,)
    ),
    *_in_file("applications/particles", "acc", lennard_jones=(24,), pair_distances=(2000,)),
    *_in_file("applications/particles", "acc", _SINGLE, boris_push=(1 << 18,)),
    *_in_file(
        "applications/solvers",
        "omp",
        ellpack_spmv=(40,),
        v_cycle=(513,),
        element_assembly=(400,),
    ),
    *_in_file("applications/solvers", "omp", _SINGLE, yee_step=(96,)),
    *_in_file("applications/images", "acc", _SINGLE, bilateral_filter=(384,)),
    *_in_file("applications/images", "acc", k_means=(1 << 17,)),
    *_in_file(
        "applications/tiles",
        "cuf",
        _SINGLE,
        shared_histogram=(1 << 21,),
        tiled_diffusion=(1024,),
        tiled_gravity=(2048,),
        atomic_dot=(1 << 21,),
    ),
]
HOLDOUT = [
    *_in_file(
        "holdout/earth", "acc", shallow_water=(400,), ocean_mixing=(100,), flow_diagnostics=(120,)
    ),
    *_in_file("holdout/earth", "acc", _SINGLE, seismic_wave=(80,)),
    *_in_file("holdout/matter", "acc", _SINGLE, sph_density=(32,)),
    *_in_file(
        "holdout/matter", "acc", eos_lookup=(50000,), ising_sweep=(500,), energy_spectrum=(64,)
    ),
    *_in_file(
        "holdout/engineering",
        "omp",
        spectral_gradient=(256,),
        reaction_rates=(10000,),
        newton_temperature=(50000,),
        edge_fluxes=(15000,),
    ),
    *_in_file("holdout/engineering", "omp", _SINGLE, ray_transfer=(64,), batched_fft=(128,)),
    *_in_file(
        "holdout/signals",
        "cuf",
        _SINGLE,
        mandelbrot=(192,),
        convolution=(512,),
        softmax=(640,),
        back_projection=(128,),
        binomial_options=(256,),
        splat=(384,),
    ),
]
UNTUNED = [
    *_in_file(
        "untuned/physics",
        "acc",
        gauge_links=(30000,),
        phase_field=(400,),
        ewald_sum=(2000,),
        red_black=(90,),
        hydrostatic=(4000,),
        back_trajectory=(400,),
        coagulation=(4000,),
        zonal_moments=(200,),
    ),
    *_in_file(
        "untuned/analysis",
        "omp",
        black_scholes=(60000,),
        page_rank=(60000,),
        covariance=(1000,),
        nearest_point=(4000,),
        median_filter=(200,),
        small_cholesky=(10000,),
    ),
    *_in_file(
        "untuned/kernels",
        "cuf",
        _SINGLE,
        coulomb_grid=(192,),
        game_of_life=(640,),
        finite_response=(512,),
        layer_norm=(768,),
        lorenz_orbits=(160,),
        radial_profile=(512,),
    ),
]
ASSORTED = [
    *_in_file(
        "assorted/fields",
        "acc",
        eddy_viscosity=(40,),
        sea_ice_stress=(360,),
        legendre_synthesis=(106,),
        tree_walk=(2000,),
        plastic_return=(40000,),
        electron_repulsion=(26,),
    ),
    *_in_file("assorted/fields", "acc", _SINGLE, semblance=(1000,)),
    *_in_file(
        "assorted/models",
        "omp",
        smith_waterman=(256,),
        tree_likelihood=(8000,),
        triangle_count=(5000,),
        floyd_warshall=(192,),
        libor_paths=(1500,),
    ),
    *_in_file("assorted/models", "omp", _SINGLE, optical_flow=(256,)),
    *_in_file("assorted/devices", "cuf", bellman_ford=(32768,), tanimoto_search=(4096,)),
    *_in_file(
        "assorted/devices",
        "cuf",
        _SINGLE,
        bitonic_sort=(192,),
        block_dct=(1024,),
        viterbi=(128,),
        dedispersion=(4096,),
        demosaic=(640,),
    ),
    *_in_file(
        "assorted/regions",
        "acc",
        limited_diffusion=(96,),
        isoneutral_slopes=(96,),
        mountain_drag=(3000,),
        dihedral_forces=(12000,),
        conditional_means=(56,),
        layered_response=(32,),
    ),
    *_in_file("assorted/regions", "acc", _SINGLE, voigt_opacity=(3000,)),
    *_in_file(
        "assorted/targets",
        "omp",
        pair_energies=(72,),
        shake_water=(1500,),
        depletion_chain=(2000,),
        cell_gradients=(100,),
        kubo_greenwood=(100,),
    ),
    *_in_file("assorted/targets", "omp", _SINGLE, gyro_average=(12000,)),
    *_in_file(
        "assorted/launches_of_blocks",
        "cuf",
        _SINGLE,
        shallow_ice=(640,),
        block_inverse=(1024,),
        structure_function=(768,),
        track_tally=(16384,),
        storm_cells=(384,),
        sky_view=(128,),
        aligned_conduction=(64,),
    ),
]
UNSEEN = [
    *_in_file(
        "unseen/directives",
        "acc",
        mixture_viscosity=(100,),
        staggered_dslash=(10,),
        soil_water=(1000,),
        constrained_transport=(48,),
        whitecapping=(800,),
        prism_gravity=(128,),
    ),
    *_in_file("unseen/directives", "acc", _SINGLE, gamma_index=(24,)),
    *_in_file(
        "unseen/offloads",
        "omp",
        tissue_forces=(10,),
        allele_frequencies=(1000,),
        heston_puts=(128,),
        purkinje_fibre=(20000,),
        lomb_scargle=(400,),
        grain_contacts=(24,),
    ),
    *_in_file(
        "unseen/chevrons",
        "cuf",
        _SINGLE,
        kmer_counts=(8192,),
        eikonal_tiles=(192,),
        pencil_beams=(32,),
        visibilities=(192,),
        association_scan=(4096,),
        kepler_drift=(20000,),
        credit_losses=(512,),
    ),
]
