#include "samples.h"

#define SHA "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const Sample pip_samples[] = {
	{ "table", "Package Version\n------- -------\nA_b     1.0\nc 2", "a-b 1.0; c 2", 0 },
	{ "no-heading", "jax     0.4.1\njaxlib  0.4.2", "jax 0.4.1; jaxlib 0.4.2", 0 },
	{ "leftovers", "Package Version\n-umpy   1.2\n~ip 23.1 /v/lib\na 1", "a 1", 2 },
	{ "old", "a (1.0)\nb (2, /src/b)", "a 1.0; b 2 editable file:///src/b", 0 },
	{ "editable", "Package Version Editable project location\na 1 /my app\nb 2",
	  "a 1 editable file:///my%20app; b 2", 0 },
	{ "verbose",
	  "Package Version Editable project location Location Installer\n"
	  "a 1 /app /v/lib pip\nb 2 /v/lib uv",
	  "a 1 editable file:///app; b 2", 0 },
	{ "uv", "Using Python 3.12.1 environment at: v\nPackage Version\na 1", "python 3.12.1; a 1",
	  0 },
	{ "json-pasted",
	  "$ pip list --format json\n[{\"name\": \"A\", \"version\": \"1\"}]\n\n[notice] new pip",
	  "a 1", 2 },
	{ "inspect",
	  "{\"version\": \"1\", \"environment\": {\"python_full_version\": \"3.13.0+\"},\n"
	  "\"installed\": [{\"metadata\": {\"name\": \"a\", \"version\": \"1\",\n"
	  "\"description\": \"Run $ pip list\"}, \"direct_url\": {\"url\": "
	  "\"https://u:p@a.test/r\","
	  "\"vcs_info\": {\"vcs\": \"git\", \"commit_id\": \"0f\"}}}]}",
	  "python 3.13.0; a 1 vcs git+https://a.test/r@0f", 0 },
};

static const Refusal pip_refusals[] = {
	{ "cut-off", "Package Version\na 1\nb", "f.txt:3: 'b' is not a name and a version" },
	{ "only-heading", "Package Version\n---- ----", "f.txt lists no packages" },
	{ "twice", "a 1\nA 2", "f.txt:2: a==2 contradicts a==1" },
	{ "empty-json", "[]", "f.txt lists no packages" },
	{ "cut-off-json", "[\n{\"name\": ", "f.txt:2: not valid JSON" },
	{ "no-version",
	  "[{\"name\": \"b\", \"version\": \"1\", \"x\": [\"\\\"{[\\\\\", {}]},\n\n{\"name\": "
	  "\"a\"}]",
	  "f.txt:3: a has no version" },
	{ "option", "[{\"name\": \"-r x\", \"version\": \"1\"}]",
	  "f.txt:1: '-r x' is not the name" },
	{ "escape", "[{\"name\": \"\\u001b[2J\", \"version\": \"1\"}]", "f.txt:1: '?[2J' is not" },
	{ "comment-above-json", "// pip\n[{}]", "f.txt:1: not valid JSON" },
	{ "inspect-entry", "{\"version\": \"1\", \"installed\": [\n{}]}",
	  "f.txt:2: a package has no name" },
	{ "newer-inspect", "{\"version\": \"2\", \"installed\": []}", "f.txt: only version \"1\"" },
};

static const Sample conda_samples[] = {
	{ "table",
	  "# Name Version Build Channel\na_b 1 h0_1 conda-forge\nc 2 0\nD_e 3 pypi_0 pypi\n"
	  "python 3.9.1 h1 conda-forge",
	  "python 3.9.1; d-e 3; conda:a_b 1 h0_1; conda:c 2 0 index defaults; conda:python 3.9.1 "
	  "h1",
	  0 },
	{ "no-heading", "jax 0.4.1 pyhd_0 conda-forge", "conda:jax 0.4.1 pyhd_0", 0 },
	{ "export", "a=1=h0\nb=2=pypi_0", "b 2; conda:a 1 h0", 0 },
	{ "explicit",
	  "@EXPLICIT\nhttps://a.test/conda-forge/noarch/a-b-1%212-h0.conda#" SHA "\n"
	  "https://u:p@a.test/t/secret/mine/linux-64/c-1-0.tar.bz2#0f",
	  "conda:a-b 1!2 h0 sha256:" SHA "; conda:c 1 0 index https://a.test/mine", 0 },
	{ "yaml",
	  "name: x\nchannels:\n- defaults\n- conda-forge\ndependencies:\n- a=1=h0\n- mine::b=2\n"
	  "- pip:\n  - C==3\nvariables:\n  A: b",
	  "c 3; conda:a 1 h0; conda:b 2 index mine", 3 },
	{ "yaml-defaults-last", "channels: [pytorch, defaults, nvidia]\ndependencies: [zlib=1=h0]",
	  "conda:zlib 1 h0 index defaults", 2 },
	{ "yaml-other-channel", "dependencies: [a==1, python=3.9]\nchannels: [defaults]",
	  "python 3.9; conda:a 1 index defaults", 0 },
};

static const Refusal conda_refusals[] = {
	{ "cut-off", "# Name Version Build\na 1", "f.txt:2: 'a 1' is not NAME VERSION BUILD" },
	{ "url", "@EXPLICIT\nhttps://a.test/t/secret/a.zip", "f.txt:2: this URL does not end in" },
	{ "odd-range", "dependencies:\n- a=1\n- b=>2", "f.txt:3: 'b=>2' is not a package" },
	{ "range-with-option", "dependencies:\n- a>1 --force",
	  "f.txt:2: 'a>1 --force' is not a package" },
	{ "pip-range", "dependencies:\n- pip:\n  - a==1\n\n  - b c", "f.txt:5: 'b c' is not a" },
	{ "syntax", "dependencies:\n- a=1\n b: [", "f.txt:3: not valid YAML" },
	{ "anchor", "dependencies: &all [a=1]", "f.txt:1: anchors" },
	{ "joined", "dependencies: [a=1]\n---\ndependencies: [b=1]",
	  "f.txt:2: anchors and second" },
};

static const Sample system_samples[] = {
	{ "apt",
	  "WARNING: apt does not have a stable CLI interface.\n\nListing... Done\n"
	  "a/jammy,now 1:2~b amd64 [installed,upgradable to: 1:3]\na/now 1:2~b i386 [installiert]\n"
	  "b/jammy 3 all [upgradable from: 2]\nc/jammy 1 all\nd/now 1 all [residual-config]",
	  "deb:a 1:2~b amd64; deb:a:i386 1:2~b i386; deb:b 2 all", 3 },
	{ "dpkg",
	  "Desired=Unknown/Install\n||/ Name Version\n+++-====-====\nii  a:amd64 1 amd64 one\n"
	  "rc  b 1 all two\nhi  c++ 2 all three",
	  "deb:a 1 amd64; deb:c++ 2 all", 1 },
	{ "dpkg-no-heading", "ii  a 1 all one", "deb:a 1 all", 0 },
	{ "os-info", "# generated\nUbuntu 22.04.5 LTS\nPython 3.11.1\nR version 4.5.1 (2025-06-13)",
	  "python 3.11.1; host:os Ubuntu 22.04.5 LTS; host:r 4.5.1", 0 },
};

static const Refusal system_refusals[] = {
	{ "apt-cut-off", "a/now 1 all [installed]\nb/now", "f.txt:2: 'b/now' is not NAME/SUITE" },
	{ "dpkg-wrapped", "ii  a 1 all one\nand more", "f.txt:2: 'and more' is not STATE" },
	{ "os-info-stray", "Ubuntu 22.04\na==1", "f.txt:2: 'a==1' is not NAME version" },
};

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("pip", pip_samples, G_N_ELEMENTS(pip_samples));
	refusals_add("pip", pip_refusals, G_N_ELEMENTS(pip_refusals));
	samples_add("conda", conda_samples, G_N_ELEMENTS(conda_samples));
	refusals_add("conda", conda_refusals, G_N_ELEMENTS(conda_refusals));
	samples_add("system", system_samples, G_N_ELEMENTS(system_samples));
	refusals_add("system", system_refusals, G_N_ELEMENTS(system_refusals));
	return g_test_run();
}
