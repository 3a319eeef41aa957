#include "search/evidence/noise.h"

#include <math.h>

enum {
	NEVER = 0,
	ALWAYS = RATE_COUNT - 1
};

static const double rates[RATE_COUNT] = { 0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 1 };

typedef enum {
	WORLD_IMPOSSIBLE,
	WORLD_CLEAN,
	WORLD_FLAKY,        /* healthy environments sometimes fail */
	WORLD_INTERMITTENT, /* faulty ones sometimes pass */
	WORLD_BOTH,
	WORLD_UNRELATED,
	WORLD_COUNT,
} World;

/* How common each kind of case is taken to be, before any run. */
static const double world_priors[WORLD_COUNT] = {
	[WORLD_CLEAN] = 0.85, [WORLD_FLAKY] = 0.05,     [WORLD_INTERMITTENT] = 0.05,
	[WORLD_BOTH] = 0.02,  [WORLD_UNRELATED] = 0.03,
};

static World world_of(int healthy, int faulty)
{
	if (healthy == faulty)
		return healthy == NEVER || healthy == ALWAYS ? WORLD_IMPOSSIBLE : WORLD_UNRELATED;
	/* Rates that are neighbours would take hundreds of runs to tell apart. */
	if (faulty < healthy + 2)
		return WORLD_IMPOSSIBLE;
	if (healthy == NEVER)
		return faulty == ALWAYS ? WORLD_CLEAN : WORLD_INTERMITTENT;
	return faulty == ALWAYS ? WORLD_FLAKY : WORLD_BOTH;
}

typedef struct {
	double at[RATE_COUNT];
} Likelihood;

static Likelihood likelihood_of(Tally tally)
{
	Likelihood likelihood;
	double most = 0;

	/* In logarithms and scaled, so that thousands of runs do not underflow. */
	for (int rate = 0; rate < RATE_COUNT; rate++) {
		double failing = tally.failures ? tally.failures * log(rates[rate]) : 0;
		double passing = tally.passes ? tally.passes * log(1 - rates[rate]) : 0;

		likelihood.at[rate] = failing + passing;
		most = rate == 0 ? likelihood.at[rate] : MAX(most, likelihood.at[rate]);
	}
	for (int rate = 0; rate < RATE_COUNT; rate++)
		likelihood.at[rate] = exp(likelihood.at[rate] - most);
	return likelihood;
}

/* The chance that the runs came from rate `one`, given that it was that or `other`. */
static double share(const Likelihood *likelihood, int one, int other)
{
	double sum = likelihood->at[one] + likelihood->at[other];

	return sum > 0 ? likelihood->at[one] / sum : 0.5;
}

static void normalise(double *values, guint count)
{
	double sum = 0;

	for (guint i = 0; i < count; i++)
		sum += values[i];
	for (guint i = 0; sum > 0 && i < count; i++)
		values[i] /= sum;
}

guint tally_judged(Tally tally)
{
	return tally.passes + tally.failures;
}

/* Within one kind of case, mild noise is commoner than heavy noise. */
static double plausibility(int healthy, int faulty)
{
	return healthy == faulty
		       ? 1
		       : pow((1 - rates[healthy]) * rates[faulty], 2) * (1 - rates[healthy]);
}

void noise_init(Noise *noise)
{
	double totals[WORLD_COUNT] = { 0 };

	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = 0; faulty < RATE_COUNT; faulty++)
			totals[world_of(healthy, faulty)] += plausibility(healthy, faulty);
	}
	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = 0; faulty < RATE_COUNT; faulty++) {
			World world = world_of(healthy, faulty);

			noise->weight[healthy][faulty] =
				world_priors[world] * plausibility(healthy, faulty) / totals[world];
		}
	}
	noise->seen = FALSE;
}

void noise_observe(Noise *noise, Tally tally, Health known)
{
	if (tally_judged(tally) == 0)
		return;

	Likelihood likelihood = likelihood_of(tally);
	double sum = 0;

	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = healthy; faulty < RATE_COUNT; faulty++) {
			double if_healthy = known == HEALTH_FAULTY ? 0 : likelihood.at[healthy];
			double if_faulty = known == HEALTH_HEALTHY ? 0 : likelihood.at[faulty];

			noise->weight[healthy][faulty] *= if_healthy + if_faulty;
			sum += noise->weight[healthy][faulty];
		}
	}
	for (int healthy = 0; sum > 0 && healthy < RATE_COUNT; healthy++) {
		for (int faulty = healthy; faulty < RATE_COUNT; faulty++)
			noise->weight[healthy][faulty] /= sum;
	}
	noise->seen |= tally.passes > 0 && tally.failures > 0;
}

double noise_chance_unrelated(const Noise *noise)
{
	double chance = 0;

	for (int rate = 0; rate < RATE_COUNT; rate++)
		chance += noise->weight[rate][rate];
	return chance;
}

double noise_chance_faulty(const Noise *noise, Tally tally)
{
	Likelihood likelihood = likelihood_of(tally);
	double chance = 0;
	double related = 0;

	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = healthy + 1; faulty < RATE_COUNT; faulty++) {
			related += noise->weight[healthy][faulty];
			chance += noise->weight[healthy][faulty] *
				  share(&likelihood, faulty, healthy);
		}
	}
	return related > 0 ? chance / related : 0.5;
}

double noise_chance_boundary(const Noise *noise, Tally healthy_runs, Tally faulty_runs)
{
	Likelihood first = likelihood_of(healthy_runs);
	Likelihood second = likelihood_of(faulty_runs);
	double chance = 0;

	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = healthy + 1; faulty < RATE_COUNT; faulty++)
			chance += noise->weight[healthy][faulty] * share(&first, healthy, faulty) *
				  share(&second, faulty, healthy);
	}
	return chance;
}

/* Adds, for each place of the boundary, how well it explains the runs at two given rates. */
static void add_fit(const Likelihood *const *runs, guint count, int near, int far, double weight,
		    double *fit)
{
	g_autofree double *near_so_far = g_new(double, count);

	near_so_far[0] = weight;
	for (guint i = 1; i < count; i++)
		near_so_far[i] = near_so_far[i - 1] * (runs[i] ? share(runs[i], near, far) : 1);

	double far_from_here = 1;
	for (guint i = count - 1; i > 0; i--) {
		far_from_here *= runs[i] ? share(runs[i], far, near) : 1;
		fit[i] += near_so_far[i - 1] * far_from_here;
	}
}

void noise_locate(const Noise *noise, const Tally *tallies, guint count, gboolean mends,
		  double *chance)
{
	g_autofree Likelihood *likelihoods = g_new(Likelihood, count);
	g_autofree const Likelihood **runs = g_new0(const Likelihood *, count);
	g_autofree double *fit = g_new0(double, count);

	/* The two ends are on the same side wherever the boundary is. */
	for (guint i = 1; i + 1 < count; i++) {
		if (tally_judged(tallies[i]) > 0) {
			likelihoods[i] = likelihood_of(tallies[i]);
			runs[i] = &likelihoods[i];
		}
	}
	for (int healthy = 0; healthy < RATE_COUNT; healthy++) {
		for (int faulty = healthy + 1; faulty < RATE_COUNT; faulty++) {
			double weight = noise->weight[healthy][faulty];

			if (weight > 0)
				add_fit(runs, count, mends ? faulty : healthy,
					mends ? healthy : faulty, weight, fit);
		}
	}
	for (guint i = 0; i < count; i++)
		chance[i] *= fit[i] + G_MINDOUBLE;
	normalise(chance, count);
}
