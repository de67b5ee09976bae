//! Spheres, against OoT Randomizer's own search.

use spotflood::{LoadOptions, Options};

use crate::{analyzer, corpus, expected, strings};

#[test]
#[ignore = "needs the corpus"]
fn oot_spheres_equal_the_randomizers() {
    let seeds = std::fs::read_dir(corpus("ootr/seeds")).unwrap().map(|entry| entry.unwrap().path());
    let mut compared = 0;
    for seed in seeds {
        let expected = expected(&format!("ootr/expected/{}", seed.file_name().unwrap().display()));
        let mut load = LoadOptions::default();
        load.spoiler = Some(seed.clone());
        let analyzer = analyzer("ootr/data", &load, &Options::default());
        let spheres: Vec<Vec<String>> = expected["spheres"].as_array().unwrap().iter().map(strings).collect();
        assert_eq!(analyzer.spheres().unwrap(), spheres, "{}", seed.display());
        if expected["beatable"] == false {
            let shape = analyzer.shape(1).unwrap();
            assert_eq!((shape.spheres, shape.goal_after), (spheres, None), "{}", seed.display());
        }
        compared += 1;
    }
    assert!(compared > 0);
}
