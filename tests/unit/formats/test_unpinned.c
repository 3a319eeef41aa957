#include "samples.h"

#define YAML "dependencies:\n"

/* clang-format off */
static const Sample samples[] = {
	{ "ranges", YAML "- A\n- b >= 1.2 , <2\n- c=1.26.*\n- d=*=mkl\n- e=2.1=*cuda*\n- f 1.*|2.*\n- g==1.*",
	  "?a; ?b >=1.2,<2; ?c 1.26.*; ?d * mkl; ?e 2.1 *cuda*; ?f 1.*|2.*; ?g 1.*", 1 },
	{ "channels", "channels: [mine]\n" YAML "- a\n- other::b>1\n- conda-forge::c",
	  "?mine::a; ?other::b >1; ?c", 1 },
	{ "python-series", YAML "- python=3.10.*\n- a", "python 3.10; ?a", 1 },
	{ "python-major", YAML "- python=3\n- a=1=0", "conda:a 1 0; ?python 3.*", 1 },
	{ "only-pip", YAML "- python=3.9\n- pip>=20\n- pip:\n  - a", "python 3.9; ?a", 2 },
};
/* clang-format on */

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("unpinned", samples, G_N_ELEMENTS(samples));
	return g_test_run();
}
