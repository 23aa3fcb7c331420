<article article-type="research-article">
<!-- An invented full text of PMID 99000001. Nothing here is real. -->
<front>
  <journal-meta><journal-title>Journal of Imaginary Cardiology</journal-title></journal-meta>
  <article-meta>
    <article-id pub-id-type="pmcid">PMC99000001</article-id>
    <article-id pub-id-type="pmid">99000001</article-id>
    <title-group><article-title>Fictagliflozin in heart failure with reduced ejection fraction (FABLE-HF)</article-title></title-group>
    <permissions><license><license-p>https://creativecommons.org/publicdomain/zero/1.0/</license-p></license></permissions>
  </article-meta>
</front>
<body>
  <sec><title>Introduction</title>
    <p>Fictagliflozin lowered natriuretic peptides in a pilot study of 120<sup><xref ref-type="bibr">1</xref></sup>. Its effect on clinical events was unknown.</p>
  </sec>
  <sec><title>Methods</title>
    <sec><title>Design</title>
      <p>FABLE-HF (NCT99000001) was a double-blind trial at six sites. Patients with an eGFR below 20 mL/min/1.73 m<sup>2</sup> were excluded.</p>
    </sec>
    <sec><title>Outcomes</title>
      <p>The primary outcome was cardiovascular death or hospitalisation for heart failure. Death from any cause was a secondary outcome.</p>
    </sec>
  </sec>
  <sec><title>Results</title>
    <p>Of 4612 patients screened, 4000 were randomised. Median follow-up was 26 months.</p>
    <p>Cardiovascular death or hospitalisation for heart failure occurred in 320 patients (16.0%) with fictagliflozin and 400 (20.0%) with placebo (hazard ratio, 0.78; 95% CI, 0.67 to 0.90).</p>
    <table-wrap>
      <label>Table 1</label><caption><p>Characteristics at baseline, and changes at one year</p></caption>
      <table>
        <thead>
          <tr><th rowspan="2">Characteristic</th><th colspan="2">Group</th></tr>
          <tr><th>Fictagliflozin (N = 2000)</th><th>Placebo (N = 2000)</th></tr>
        </thead>
        <tbody>
          <tr><td colspan="3">History, n (%)</td></tr>
          <tr><td>Diabetes</td><td>842 (42.1)</td><td>858 (42.9)</td></tr>
          <tr><td>Atrial fibrillation</td><td>734 (36.7)<sup>a</sup></td><td>712 (35.6)</td></tr>
          <tr><td colspan="3">Mean change at one year</td></tr>
          <tr><td>Weight, kg</td><td>−1.3</td><td>0.1</td></tr>
        </tbody>
      </table>
      <table-wrap-foot><fn><label>a</label><p>Includes 19 patients with atrial flutter.</p></fn></table-wrap-foot>
    </table-wrap>
  </sec>
  <sec><title>Discussion</title>
    <p>Fictagliflozin lowered the risk of the primary outcome. A limitation is that only a quarter of the patients were women.</p>
  </sec>
</body>
</article>
